// The finding, the charts and the tables say what their numbers cover, in both languages.

import assert from 'node:assert/strict';
import test, { after } from 'node:test';
import { launchSite, runConsoleCommand, runToEnd, waitForState, withStore } from './browser.mjs';

const site = await launchSite();
after(site.close);

const cacheScenario = {
  version: 1,
  duration: '1m',
  workloads: [
    { name: 'a', rate: 300, keys: 5000 },
    { name: 'b', rate: 100, keys: 500 },
  ],
};

test('a finding names the cause of rejected writes that the run has', async (t) => {
  const config = { maxmemory: '2mb', 'maxmemory-policy': 'allkeys-lru', 'maxmemory-samples': 1 };
  const workloads = [{ name: 'product', rate: 1000, keys: 50000, zipf: 0.9 }];
  const page = await site.open(t, { scenario: { version: 1, seed: 1, duration: '4m', config, workloads } });
  await runToEnd(page);
  const firstRejectionTime = await withStore(page, (store) => {
    const { spec, traces } = store.chartData.charts.find(({ spec }) => spec.id === 'evicted');
    const { values } = traces[0].lines[spec.lines.findIndex(({ label }) => label.code === 'chart.refused')];
    return traces[0].times[values.findIndex((value) => value > 0)];
  });
  await withStore(page, (store, time) => store.player.seek(time), firstRejectionTime);
  await page
    .locator('kf-finding')
    .getByText(/found only empty buckets, so (1 write was|\d+ writes were) rejected/)
    .waitFor();
});

test('one key is singular in the finding', async (t) => {
  const page = await site.open(t, { scenario: { version: 1, duration: '1h' } });
  await runConsoleCommand(page, 'SET a 1');
  await page.locator('kf-finding').getByText('the server has 1 key and uses').waitFor();
});

test('each hit rate on the page names its window', async (t) => {
  const page = await site.open(t, { scenario: cacheScenario });
  await runToEnd(page);
  await page.locator('kf-finding').getByText('the hit rate in 0:56–1:00 is').waitFor();
  const chart = page.locator('kf-chart[data-chart=hits]');
  assert.match(await chart.locator('figcaption').innerText(), /Hit rate, 1 s window\s+hits \/ reads in each 1 s/);
  await page.getByRole('columnheader', { name: 'Hit rate since the start' }).waitFor();

  await withStore(page, (store) => store.view.update({ totals: true }));
  await chart.getByText('Hit rate since the start').waitFor();
  const allRow = page.locator('kf-breakdown tbody tr').last();
  await allRow.getByText(await chart.locator('dd').innerText(), { exact: true }).waitFor();

  await withStore(page, (store) =>
    store.editor.edit((draft) => Object.assign(draft, { variants: [{ name: 'short', ttl: '1s' }] })),
  );
  await waitForState(page, 'finished');
  await page.locator('kf-differences').getByText('hit rate since the start').waitFor();
});

test('strategies and fixes are named in Chinese', async (t) => {
  const workloads = [{ name: 'k', pattern: 'insert', rate: 500, ttl: '1s' }];
  const scenario = { version: 1, duration: '20s', strategy: 'lazy-only', workloads };
  const page = await site.open(t, { scenario, locale: 'zh-CN' });
  await runToEnd(page);
  const options = page.getByLabel('过期策略', { exact: true }).locator('option');
  assert.deepEqual(await options.allInnerTexts(), ['混合', '定时器', '延迟队列', '全量扫描', '仅惰性删除']);
  await page.locator('kf-cycle').getByText('“仅惰性删除”策略').waitFor();
  await page.locator('kf-finding').getByText('“仅惰性删除”策略').waitFor();
  await page.locator('kf-finding').getByRole('button', { name: '混合' }).click();
  await page.locator('kf-differences').getByRole('button', { name: '混合' }).waitFor();
  // An override notice quotes the scenario's field and value verbatim.
  const untranslated = page.getByText(/hybrid|lazy-only/).filter({ visible: true });
  assert.deepEqual(await untranslated.evaluateAll((elements) => elements.map(({ outerHTML }) => outerHTML)), []);

  await page.getByLabel('过期策略', { exact: true }).selectOption({ label: '定时器' });
  await withStore(page, (store) => store.player.waitUntilSettled());
  assert.equal(await withStore(page, (store) => store.current.scenario.strategy), 'timers');
});

test('the finding of a previous run is withheld while an edited scenario catches up', async (t) => {
  const config = { maxmemory: '1200kb', 'maxmemory-policy': 'volatile-lru' };
  const page = await site.open(t, { scenario: { ...cacheScenario, config } });
  await runToEnd(page);
  await page.locator('kf-finding').getByText('volatile-lru evicts only').waitFor();
  const textAfterReopen = await page.locator('kf-finding').evaluate(async (element) => {
    const { store } = element;
    const [previousRun] = store.runs.list;
    await store.editor.edit((draft) => Object.assign(draft.config, { 'maxmemory-policy': 'noeviction' }));
    while ([undefined, previousRun].includes(store.runs.list[0]))
      await new Promise((resolve) => store.addEventListener('change', resolve, { once: true }));
    await element.updateComplete;
    return element.renderRoot.textContent;
  });
  assert.doesNotMatch(textAfterReopen, /volatile-lru evicts/);
  await page.locator('kf-finding').getByText('under noeviction').waitFor();
});
