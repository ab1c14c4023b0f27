import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { findAccessibilityViolations, launchSite, waitForState, withStore } from './browser.mjs';
import { buildHtmlPage, readDocCodeBlocks, startHost, waitForEmbedPlayback, waitForEmbedState } from './host.mjs';

const site = await launchSite();
after(site.close);

const dist = fileURLToPath(new URL('../../dist', import.meta.url));
const script = `<script type="module" src="${site.url}keyfall.js"></script>`;
const spacer = '<div style="height: 3000px"></div>';
const smallScenario = { title: 'Codes', duration: '1h', workloads: [{ pattern: 'insert', rate: 50, ttl: '5s' }] };
const buildInlineEmbed = (attributes = '', scenario = smallScenario) =>
  `<keyfall-playground ${attributes}><script type="application/json">${JSON.stringify(scenario)}</script></keyfall-playground>`;

/** Opens a third-party page, which loads Keyfall from another origin. */
async function openHostPage(t, body, { files, headers, ...options } = {}) {
  const url = await startHost(t, { files: { '/index.html': buildHtmlPage(script + body), ...files }, headers });
  const page = await site.open(t, { url, ...options });
  return { page, embeds: page.locator('keyfall-playground') };
}

const setAttribute = (element, ...pair) => element.evaluate((node, pair) => node.setAttribute(...pair), pair);
const getChartIds = (element) =>
  element.locator('kf-chart').evaluateAll((all) => all.map((each) => each.dataset.chart));

const getFetchedPaths = (page) =>
  page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => new URL(name).pathname));

/** Returns the size of the scripts that a page has fetched so far, gzipped as the binary serves them. */
async function getScriptBytes(page) {
  const scripts = (await getFetchedPaths(page)).filter((path) => path.endsWith('.js'));
  return scripts.reduce((sum, path) => sum + gzipSync(readFileSync(join(dist, path)), { level: 9 }).length, 0);
}

async function waitForWorkersToClose(page) {
  while (page.workers().length) await once(page.workers()[0], 'close', { signal: AbortSignal.timeout(60_000) });
}

test('the documented tag runs from another origin, under the documented policy', async (t) => {
  const replaceOrigin = (text) => text.replaceAll('https://keyfall.example', new URL(site.url).origin);
  const [tag] = await readDocCodeBlocks('embedding.md', 'html');
  const [, policy] = await readDocCodeBlocks('embedding.md', 'text');
  const body = replaceOrigin(tag).replace(/<img.*/, '<p>Fallback</p>');
  const { page, embeds } = await openHostPage(t, body, {
    headers: { 'Content-Security-Policy': replaceOrigin(policy).trim() },
  });
  await waitForEmbedPlayback(embeds);
  await embeds.getByRole('slider', { name: 'maxmemory' }).waitFor();
  assert.deepEqual(await getChartIds(embeds), ['memory', 'hits']);
  assert.equal(await page.getByText('Fallback').isVisible(), false);
  assert.deepEqual(await findAccessibilityViolations(page), []);
});

test('a copy of the site under a sub-path runs, under the documented policy', async (t) => {
  const [policy] = await readDocCodeBlocks('embedding.md', 'text');
  const body =
    '<script type="module" src="tools/kf/keyfall.js"></script><keyfall-playground src="a.json"></keyfall-playground>';
  const files = {
    '/index.html': buildHtmlPage(body),
    '/a.json': Buffer.from(`\ufeff${JSON.stringify(smallScenario)}`, 'utf16le'),
  };
  const headers = { 'Content-Security-Policy': policy.trim() };
  const page = await site.open(t, {
    url: await startHost(t, { files, headers, directory: dist, prefix: '/tools/kf/' }),
  });
  await waitForEmbedPlayback(page.locator('keyfall-playground'));
  await page.getByRole('group', { name: 'Codes' }).waitFor();

  await page.goto(`${await startHost(t, { directory: dist, prefix: '/tools/kf/' })}tools/kf/`);
  await waitForState(page, 'running');
});

test("the documented API runs in a page, from the site's script", async (t) => {
  const [example] = await readDocCodeBlocks('javascript.md', 'js');
  const source = example
    .replace("'keyfall'", `'${site.url}keyfall.js'`)
    .replace('(await redis.info())', 'document.body.textContent = $&');
  const { page } = await openHostPage(t, `<script type="module">${source}</script>`);
  await page.getByText('1', { exact: true }).waitFor();
});

test('the fallback is shown when JavaScript is disabled', async (t) => {
  const { page } = await openHostPage(t, '<keyfall-playground><p>Fallback</p></keyfall-playground>', {
    javaScriptEnabled: false,
  });
  assert.ok(await page.getByText('Fallback').isVisible());
});

test('an embed loads near the viewport, plays while visible, and terminates its worker when removed', async (t) => {
  const { page, embeds } = await openHostPage(t, `${spacer}${buildInlineEmbed()}${spacer}`);
  await waitForEmbedState(embeds, 'loading');
  await page.waitForLoadState('networkidle');
  assert.doesNotMatch(String(await getFetchedPaths(page)), /\.wasm/);
  const initialBytes = await getScriptBytes(page);

  await embeds.scrollIntoViewIfNeeded();
  await waitForEmbedPlayback(embeds);
  const totalBytes = await getScriptBytes(page);
  t.diagnostic(`gzipped script: ${initialBytes} bytes at first, ${totalBytes} once running`);
  assert.ok(totalBytes < 60_000, `${totalBytes} bytes of script`);
  await page.evaluate(() => scrollTo(0, 0));
  await waitForEmbedState(embeds, 'paused');
  await embeds.scrollIntoViewIfNeeded();
  await waitForEmbedState(embeds, 'running');

  // Moving the element keeps its run, and a pause by the user persists across scrolling.
  await embeds.getByRole('button', { name: 'Pause' }).click();
  const [worker] = page.workers();
  await embeds.evaluate((element) => document.body.append(element));
  await embeds.scrollIntoViewIfNeeded();
  await embeds.getByRole('button', { name: 'Step cycle' }).click();
  await waitForEmbedState(embeds, 'paused');
  assert.deepEqual(page.workers(), [worker]);

  await embeds.evaluate((element) => element.remove());
  await waitForWorkersToClose(page);
});

test('embeds that are removed or changed while loading leak no worker', async (t) => {
  const { page } = await openHostPage(t, '');
  await page.evaluate(async () => {
    for (let delay = 0; delay < 300; delay += 20) {
      const element = document.body.appendChild(document.createElement('keyfall-playground'));
      await new Promise((resolve) => setTimeout(resolve, delay));
      element.setAttribute('preset', 'policies');
      await new Promise((resolve) => setTimeout(resolve, delay));
      element.remove();
    }
  });
  await waitForWorkersToClose(page);
});

test('ten embeds share one compiled engine, and the page stays responsive while all run', async (t) => {
  const button = '<button onclick="this.textContent = \'Clicked\'">Click</button>';
  const body = button + '<keyfall-playground charts="memory" speed="1"></keyfall-playground>'.repeat(10);
  const { page, embeds } = await openHostPage(t, body, { viewport: { width: 800, height: 5000 } });
  await page.locator('[data-state="running"]').nth(9).waitFor();
  await waitForEmbedPlayback(embeds.last());

  const maxTaskMs = await page.evaluate(async () => {
    const tasks = [0];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({
      type: 'longtask',
    });
    for (let frame = 0; frame < 60; frame++) await new Promise(requestAnimationFrame);
    return Math.max(...tasks);
  });
  t.diagnostic(`longest task over 50 ms: ${maxTaskMs || 'none'}`);
  await page.getByRole('button', { name: 'Click' }).click();
  await page.getByText('Clicked').waitFor();
  assert.equal((await getFetchedPaths(page)).filter((path) => path.endsWith('.wasm')).length, 1);
  assert.equal(page.workers().length, 10);
});

test('attributes set the appearance, and changes to them apply', async (t) => {
  const conflictingStyles = '<style>* { text-transform: uppercase; white-space: pre } button { display: none }</style>';
  const { page, embeds } = await openHostPage(t, conflictingStyles + buildInlineEmbed('autoplay="false" speed="7"'));
  await waitForEmbedState(embeds, 'paused');
  assert.equal(await embeds.getByRole('combobox', { name: 'Speed' }).inputValue(), '7');
  assert.equal(await embeds.locator('header p').innerText(), 'Codes');
  assert.deepEqual(await getChartIds(embeds), ['memory', 'expired', 'evicted']);

  await embeds.locator('[data-theme="light"]').waitFor();
  await page.addStyleTag({ content: 'body { background: black; color: white }' });
  await embeds.locator('[data-theme="dark"]').waitFor();
  await setAttribute(embeds, 'theme', 'light');
  await embeds.locator('[data-theme="light"]').waitFor();

  await setAttribute(embeds, 'charts', 'keys');
  await embeds.locator('[data-chart="keys"]').waitFor();
  await setAttribute(embeds, 'lang', 'zh-CN');
  await setAttribute(embeds, 'speed', 'max');
  await embeds.getByRole('button', { name: '播放' }).click();
  await waitForEmbedState(embeds, 'finished');
});

test('with reduced motion, the whole run is drawn at once', async (t) => {
  const { embeds } = await openHostPage(t, buildInlineEmbed('speed="0.01"'), { reducedMotion: 'reduce' });
  await waitForEmbedState(embeds, 'finished');
});

test('an invalid attribute shows an error beside the fallback, and correcting it starts the run', async (t) => {
  const cases = [
    ['preset="shpo"', /did you mean "shop"/],
    ['charts="memroy"', /charts: .*did you mean "memory"/],
    ['speed="fast"', /speed attribute is "fast"/],
    ['theme="blue"', /theme attribute is "blue"/],
    ['link="k1-200-abc"', /truncated/],
    ['src="bad.json"', /bad\.json: .*did you mean "duration"/],
    ['preset="shop" src="bad.json"', /one scenario, not several: preset, src/],
  ];
  const body = cases.map(([attributes]) => `<keyfall-playground ${attributes}><p>Fallback</p></keyfall-playground>`);
  const { page, embeds } = await openHostPage(t, body.join(''), { files: { '/bad.json': '{"duratoin": "1m"}' } });
  for (const [i, [, expectedError]] of cases.entries()) {
    await waitForEmbedState(embeds.nth(i), 'error');
    await embeds.nth(i).getByRole('alert').getByText(expectedError).waitFor();
    assert.ok(await embeds.nth(i).getByText('Fallback').isVisible());
  }
  await waitForWorkersToClose(page);
  await setAttribute(embeds.first(), 'preset', 'shop');
  await waitForEmbedPlayback(embeds.first());
});

test('the link to the full page keeps the edit and the playhead, and shows every chart', async (t) => {
  const { page, embeds } = await openHostPage(t, buildInlineEmbed('knobs="hz" charts="memory" speed="1"'));
  await waitForEmbedPlayback(embeds);
  await embeds.getByRole('textbox', { name: 'hz' }).fill('50');
  await page.keyboard.press('Enter');
  await embeds.locator('kf-embed-card').evaluate((card) => card.store.player.waitUntilSettled());

  const [fullPage] = await Promise.all([page.context().waitForEvent('page'), embeds.getByRole('link').click()]);
  await waitForState(fullPage, 'paused');
  const opened = await withStore(fullPage, ({ current, player, view }) => ({
    scenario: current.scenario,
    now: player.now,
    view: view.options,
  }));
  assert.equal(opened.scenario.title, 'Codes');
  assert.deepEqual([opened.scenario.config, opened.scenario.events], [{ hz: '50' }, undefined]);
  assert.equal(opened.now, await embeds.locator('kf-embed-card').evaluate((card) => card.store.player.playhead));
  assert.equal(opened.view.charts, undefined);
});

test('the documented iframe runs, also sandboxed, on a page that blocks scripts', async (t) => {
  const frame = (await readDocCodeBlocks('embedding.md', 'html'))[1].replace('https://keyfall.example/', site.url);
  const sandboxed = frame.replace('<iframe', '<iframe sandbox="allow-scripts"');
  const headers = { 'Content-Security-Policy': "script-src 'none'" };
  const url = await startHost(t, { files: { '/index.html': buildHtmlPage(frame + sandboxed) }, headers });
  const page = await site.open(t, { url, viewport: { width: 800, height: 1400 } });
  for (const each of await page.locator('iframe').all()) {
    await waitForEmbedPlayback(each.contentFrame().locator('keyfall-playground'));
    await each.contentFrame().getByRole('slider', { name: 'maxmemory' }).waitFor();
  }
});
