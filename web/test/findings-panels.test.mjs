// The map, cycle and eviction panels, in the page and on their own.

import assert from 'node:assert/strict';
import test, { after } from 'node:test';
import { launchSite, runConsoleCommand, withStore } from './browser.mjs';
import { buildHtmlPage, startHost, waitForEmbedState } from './host.mjs';

const site = await launchSite();
after(site.close);

async function seek(page, time) {
  await withStore(page, (store, time) => store.player.seek(time), time);
  await withStore(page, (store) => store.player.waitUntilSettled());
}

/** Adds a panel with only its store, in a narrow box over the page. */
async function mountPanel(page, tag) {
  await page.locator('kf-cycle').first().waitFor();
  await page.locator('kf-app').evaluate((app, tag) => {
    const panel = Object.assign(document.createElement(tag), { store: app.store, id: 'alone' });
    panel.style.cssText = 'position: fixed; inset: 0 auto auto 0; z-index: 99; width: 240px; background: var(--page)';
    app.renderRoot.querySelector('#alone')?.remove();
    app.renderRoot.append(panel);
  }, tag);
  return page.locator('#alone');
}

const assertNoOverflow = async (panel) =>
  // The map's canvas has a margin of -4px.
  assert.ok((await panel.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)) <= 4);

test('through a mass expiration, each step accounts for the change in active expirations', async (t) => {
  const workloads = [
    { name: 'k', pattern: 'bulk', keys: 150_000, deadline: '1s' },
    { name: 'other', rate: 5000, keys: 100 },
  ];
  const page = await site.open(t, { scenario: { version: 1, duration: '1m', workloads } });
  await seek(page, 800);
  const cycle = page.locator('kf-cycle');
  const stepCycle = async () => {
    const previousTime = await cycle.locator('.bar .mono').innerText();
    await cycle.getByRole('button', { name: 'Next cycle' }).click();
    await cycle.locator('.bar .mono', { hasNotText: previousTime }).waitFor();
    return cycle.locator('p').first().innerText();
  };
  await cycle.getByText(/^0:00\.7/).waitFor();
  let deletedCount = 0;
  let hasFastCycles = false;
  for (let text = ''; !text.includes('no key has a TTL');) {
    text = await stepCycle();
    hasFastCycles ||= /by \d\d fast cycles/.test(text);
    deletedCount += Number(text.match(/(?:^|and deleted )(\d[\d,]*)/)[1].replaceAll(',', ''));
  }
  assert.ok(hasFastCycles);
  assert.equal(deletedCount, 150_000);
  assert.match(await runConsoleCommand(page, 'INFO stats'), /expired_keys:150000\b/);
});

test('each panel works alone in a narrow box, with its own step button', async (t) => {
  const config = { maxmemory: '1300kb', 'maxmemory-policy': 'allkeys-lru' };
  const workloads = [{ name: 'product', rate: 1000, keys: 20000, ttl: '3s' }];
  const page = await site.open(t, { scenario: { version: 1, duration: '30s', config, workloads } });
  await seek(page, 5000);

  for (const tag of ['kf-map', 'kf-cycle']) {
    const panel = await mountPanel(page, tag);
    const startTime = await withStore(page, (store) => store.player.now);
    await panel.getByRole('button', { name: 'Next cycle' }).evaluate((button) => {
      for (let i = 0; i < 5; i++) button.click();
    });
    await page.waitForFunction(
      ([{ store }, time]) => store.player.now > time + 400,
      [await panel.elementHandle(), startTime],
    );
    await assertNoOverflow(panel);
  }

  const eviction = await mountPanel(page, 'kf-eviction');
  await eviction.getByRole('button', { name: 'Evict one key' }).click();
  await eviction.locator('.card button').first().click();
  await eviction.locator('kf-key-history li', { hasText: 'Evicted' }).first().waitFor();
  await assertNoOverflow(eviction);
});

test('a step in one embed leaves the panels of another unchanged', async (t) => {
  const element = '<keyfall-playground preset="shop" charts="none" panels="map cycle"></keyfall-playground>';
  const body = `<script type="module" src="${site.url}keyfall.js"></script>${element}${element}`;
  const url = await startHost(t, { files: { '/index.html': buildHtmlPage(body) } });
  const page = await site.open(t, { url, viewport: { width: 320, height: 2400 }, reducedMotion: 'reduce' });
  const [first, second] = await page.locator('keyfall-playground').all();
  const getCycleTime = (embed) => embed.locator('kf-cycle .bar .mono');
  for (const embed of [first, second]) {
    // With reduced motion, an embed shows the end of its run.
    await waitForEmbedState(embed, 'finished');
    await embed.locator('kf-cycle').evaluate(({ store }) => store.player.seek(3000));
    await getCycleTime(embed).filter({ hasText: '0:02.9' }).waitFor();
  }
  await first.locator('kf-map').getByRole('button', { name: 'Next cycle' }).click();
  await getCycleTime(first).filter({ hasText: '0:03.0' }).waitFor();
  assert.match(await getCycleTime(second).innerText(), /0:02\.9/);
});
