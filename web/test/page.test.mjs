import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import {
  exportSamples,
  launchSite,
  loadScenario,
  runConsoleCommand,
  runKeyfall,
  runToEnd,
  waitForState,
  waitForSyncedUrl,
  withStore,
} from './browser.mjs';

const site = await launchSite();
after(site.close);

const scenario = {
  title: 'Carts',
  duration: '1m',
  config: { maxmemory: '2mb', 'maxmemory-policy': 'allkeys-lru' },
  workloads: [{ name: 'cart', rate: 3000, keys: 50000, zipf: 0.8, ttl: '5s' }],
};

const getButton = (page, name) => page.getByRole('button', { name, exact: true });
const getTextbox = (page, name) => page.getByRole('textbox', { name, exact: true });
const getLegendValue = (page, chart, label) =>
  page.locator(`[data-chart="${chart}"] dl div`, { hasText: label }).locator('dd');
const getSettledScenario = (page) =>
  withStore(page, (store) => store.player.waitUntilSettled().then(() => store.current.scenario));
const getSettledTime = (page) =>
  withStore(page, (store) => store.player.waitUntilSettled().then(() => store.player.now));

async function scrubTo(page, ratio) {
  await page.getByRole('slider', { name: 'Time', exact: true }).fill(String(600 * ratio));
  await waitForState(page, ratio < 1 ? 'paused' : 'finished');
}

async function submitText(page, name, text) {
  await getTextbox(page, name).fill(text);
  await page.keyboard.press('Enter');
}

test('the page opens in mid-run, and sends no request to another origin', async (t) => {
  const page = await site.open(t);
  const deadValue = getLegendValue(page, 'memory', 'dead');
  const first = await deadValue.filter({ hasText: /[KM]iB/ }).innerText();
  await deadValue.filter({ hasNotText: first }).waitFor();
  const fetched = await page.evaluate(() => performance.getEntriesByType('resource').map((entry) => entry.name));
  assert.deepEqual(
    fetched.filter((url) => !url.startsWith(site.url)),
    [],
  );
  assert.ok(!fetched.some((url) => url.includes('chinese')));
});

test('a link replays the same run in a new tab and on the command line, mid-run changes included', async (t) => {
  const page = await site.open(t, { scenario });
  await getButton(page, 'Play').click();
  await getLegendValue(page, 'evicted', 'while live').filter({ hasText: /[1-9]/ }).waitFor();
  await submitText(page, 'maxmemory', '1mb');
  assert.equal(await runConsoleCommand(page, 'CONFIG SET maxmemory 1500kb'), 'OK');
  await scrubTo(page, 0.8);
  assert.equal(await runConsoleCommand(page, 'DEL nothing'), '(integer) 0');
  await scrubTo(page, 0.6);
  await getButton(page, 'Step cycle').click();
  await getSettledTime(page);
  await page.locator('kf-workloads summary').first().click();
  await submitText(page, 'TTL', '3s');
  assert.equal(await runConsoleCommand(page, 'SIM WORKLOAD cart ttl 1s'), 'OK');
  assert.match(await runConsoleCommand(page, 'INCR'), /wrong number of arguments/);
  assert.match(await runConsoleCommand(page, 'BGSAVE'), /Background saving started/);
  await runToEnd(page);

  const commands = (await getSettledScenario(page)).events.map((event) => event.command);
  assert.deepEqual(commands, ['CONFIG SET maxmemory 1500kb', 'DEL nothing', 'SIM WORKLOAD cart ttl 1s', 'BGSAVE']);
  const [samples, url] = [await exportSamples(page, 'CSV'), await waitForSyncedUrl(page)];
  assert.equal(samples, runKeyfall('run', url, '--format', 'csv'));
  const otherPage = await site.open(t, { url });
  await waitForState(otherPage, 'finished');
  assert.equal(await exportSamples(otherPage, 'CSV'), samples);
  assert.deepEqual(
    JSON.parse(await exportSamples(otherPage, 'JSON')).runs,
    JSON.parse(runKeyfall('run', url, '--format', 'json')).runs,
  );
});

test('seeking backward shows the earlier state, and a command applies from that time', async (t) => {
  const page = await site.open(t, { scenario });
  await scrubTo(page, 0.25);
  const [earlyLiveBytes, keys] = [
    await getLegendValue(page, 'memory', 'live').innerText(),
    await runConsoleCommand(page, 'DBSIZE'),
  ];
  await scrubTo(page, 1);
  await scrubTo(page, 0.25);
  assert.equal(await getLegendValue(page, 'memory', 'live').innerText(), earlyLiveBytes);
  assert.equal(await withStore(page, (store) => store.player.sampledUntil), 60_000);
  assert.equal(await runConsoleCommand(page, 'DBSIZE'), keys);

  assert.equal(await runConsoleCommand(page, 'CONFIG SET maxmemory 64mb'), 'OK');
  await scrubTo(page, 0.5);
  assert.equal(await getLegendValue(page, 'evicted', 'while live').innerText(), '0/s');
  await scrubTo(page, 0.2);
  assert.notEqual(await getLegendValue(page, 'evicted', 'while live').innerText(), '0/s');
  assert.equal(await getTextbox(page, 'maxmemory').inputValue(), '2mb');
});

test('dragging over a chart zooms, and the link keeps the view', async (t) => {
  const page = await site.open(t, { scenario });
  await scrubTo(page, 0.9);
  const { x, y, width } = await page.locator('[data-chart="memory"] .u-over').boundingBox();
  await page.mouse.move(x + width / 4, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 20, { steps: 4 });
  await page.mouse.up();
  await getButton(page, 'Totals').click();
  const view = await withStore(page, (store) => store.view.options);
  assert.deepEqual(
    [Math.round(view.from / 1000), Math.round(view.to / 1000), await getSettledTime(page)],
    [15, 30, 54_000],
  );

  const otherPage = await site.open(t, { url: await waitForSyncedUrl(page) });
  await waitForState(otherPage, 'paused');
  assert.deepEqual(
    [await withStore(otherPage, (store) => store.view.options), await getSettledTime(otherPage)],
    [view, 54_000],
  );
  await otherPage.locator('[data-chart="memory"] .u-over').dblclick();
  assert.ok(await getButton(otherPage, 'Zoom out').isDisabled());
});

test('a change from time zero reruns the scenario, and is one undo step', async (t) => {
  const page = await site.open(t, { scenario });
  await scrubTo(page, 0.5);
  const before = await getSettledScenario(page);
  const { x, y, width } = await page.getByRole('slider', { name: 'active-expire-effort' }).boundingBox();
  await page.mouse.move(x + 7, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width, y + 10, { steps: 9 });
  await page.mouse.up();
  const changed = { ...before, config: { ...before.config, 'active-expire-effort': '10' } };
  assert.deepEqual([await getSettledScenario(page), await getSettledTime(page)], [changed, 30_000]);
  await page.keyboard.press('Control+z');
  assert.deepEqual(await getSettledScenario(page), before);
  await page.keyboard.press('Control+Shift+z');
  assert.deepEqual(await getSettledScenario(page), changed);
});

test('one click compares every policy, in several workers, with a table', async (t) => {
  const page = await site.open(t, { scenario: { ...scenario, duration: '20s' } });
  await getButton(page, 'Compare').click();
  await getButton(page, 'All policies').click();
  await page.locator('kf-differences tbody tr').nth(9).waitFor();
  await scrubTo(page, 0.5);
  assert.equal(await runConsoleCommand(page, 'FLUSHALL'), 'OK');
  await runToEnd(page);
  assert.equal(page.workers().length, Math.min(10, await page.evaluate(() => navigator.hardwareConcurrency)));
  assert.equal(await getLegendValue(page, 'evicted', 'noeviction').innerText(), '0/s');
  assert.notEqual(await getLegendValue(page, 'evicted', 'allkeys-lfu').innerText(), '0/s');
  assert.equal(await exportSamples(page, 'CSV'), runKeyfall('run', await waitForSyncedUrl(page), '--format', 'csv'));

  await page.locator('kf-differences').getByRole('button', { name: 'noeviction' }).click();
  await getLegendValue(page, 'evicted', 'rejected writes').filter({ hasText: /[1-9]/ }).waitFor();
  for (const [name, runs] of [
    ['All versions', 7],
    ['All strategies', 5],
  ]) {
    await getButton(page, name).click();
    assert.equal((await getSettledScenario(page)).variants.length + 1, runs);
  }
  await page.locator('kf-compare').getByLabel('Setting').selectOption('ttl');
  await getTextbox(page, 'Value').fill('1s');
  await page.keyboard.press('Enter');
  assert.deepEqual((await getSettledScenario(page)).variants.at(-1), { name: 'ttl 1s', ttl: '1s' });
});

test('each optional part of the model can be enabled, and adds its charts', async (t) => {
  const page = await site.open(t, { scenario });
  const expandSection = (title) => page.locator('summary', { hasText: title }).first().click();
  const toggleSwitch = (name) => page.getByRole('switch', { name, exact: true }).click();
  await expandSection('Replica and cluster');
  await toggleSwitch('Replica');
  await submitText(page, 'Cluster shards', '3');
  await expandSection('Persistence');
  await toggleSwitch('appendonly');
  await expandSection('Memory and CPU');
  await toggleSwitch('Estimate RSS');
  await expandSection('Clients and backend');
  await submitText(page, 'Backend latency', '20ms');
  await expandSection('cart');
  await page.locator('kf-workloads .more summary').click();
  await submitText(page, 'Source changes every', '10s');
  await getSettledScenario(page);
  await scrubTo(page, 0.1);

  for (const chart of [
    'replica',
    'shard-memory',
    'rss',
    'files',
    'response',
    'backend',
    'freshness',
    'latency',
    'cpu',
  ]) {
    assert.match(await page.locator(`[data-chart="${chart}"] dd`).first().innerText(), /[1-9]/, chart);
  }
  assert.equal(await page.locator('[data-chart="rss"] .badge').innerText(), 'estimate');
  await getLegendValue(page, 'memory', 'replica').waitFor();
  await page.getByLabel('Chart scope').selectOption({ label: 'Shard 2' });
  await getLegendValue(page, 'memory', 'maxmemory')
    .filter({ hasText: /^2 MiB/ })
    .waitFor();
});

test('a value with gaps on both sides is still drawn', async (t) => {
  const isolatedHitScenario = {
    duration: '1m',
    events: [
      { at: '29.5s', command: 'SET a b' },
      { at: '29.5s', command: 'GET a' },
    ],
  };
  const page = await site.open(t, { scenario: { ...isolatedHitScenario, view: { charts: ['hits'] } } });
  await runToEnd(page);
  const canvas = await page.locator('[data-chart="hits"] canvas').elementHandle();
  await page.waitForFunction((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.some((red, i) => i % 4 === 0 && data[i + 2] > red + 100);
  }, canvas);
});

test('the console has completion and history', async (t) => {
  const page = await site.open(t, { scenario });
  const input = page.getByLabel('Redis command');
  assert.equal(await runConsoleCommand(page, 'SET mine socks PX 1500'), 'OK');
  assert.equal(await runConsoleCommand(page, 'SIM ADVANCE 1s'), 'OK');
  assert.equal(await runConsoleCommand(page, 'PTTL mine'), '(integer) 500');
  await input.pressSequentially('config get active-e');
  await getButton(page, 'active-expire-effort').waitFor();
  await page.keyboard.press('Tab');
  assert.equal(await input.inputValue(), 'config get active-expire-effort ');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('ArrowUp');
  assert.equal(await input.inputValue(), 'SIM ADVANCE 1s');
});

test('invalid input is reported with its location and cause, and changes nothing', async (t) => {
  const page = await site.open(t, { scenario });
  await scrubTo(page, 0.5);
  const [before, url] = [await getSettledScenario(page), await waitForSyncedUrl(page)];
  const waitForError = (text) => page.getByRole('alert').filter({ hasText: text, visible: true }).waitFor();

  await submitText(page, 'active-expire-effort', '11');
  await waitForError('active-expire-effort: 11 is not between 1 and 10');
  await page.locator('kf-workloads summary').first().click();
  await submitText(page, 'TTL', 'soon');
  await waitForError(/ttl: invalid duration "soon"/);
  await page.evaluate((truncatedUrl) => location.assign(truncatedUrl), url.slice(0, -9));
  await waitForError('this link is truncated');
  await getButton(page, 'Edit as JSON').click();
  await page.locator('kf-json-editor textarea').fill('{\n "workloads": [\n  {"rte": 5}\n ]\n}');
  await getButton(page, 'Run').click();
  await waitForError(/line 3: workloads\[0\].*did you mean "rate"/);
  // Closing the dialog clears its error, and the open dialog covers the language button.
  await withStore(page, (store) => store.appearance.setLanguage('zh'));
  await waitForError(/第 3 行：workloads\[0\]/);
  await page.keyboard.press('Escape');
  assert.deepEqual(
    [await getSettledScenario(page), await getSettledTime(page), await waitForSyncedUrl(page)],
    [before, 30_000, url],
  );

  const newPage = await site.open(t, { url: url.slice(0, -9) });
  await newPage.getByRole('alert').filter({ hasText: 'this link is truncated' }).waitFor();
  await waitForState(newPage, 'running');
});

test('keyboard shortcuts control playback', async (t) => {
  const page = await site.open(t, { scenario });
  await page.keyboard.press('ArrowRight');
  assert.equal(await getSettledTime(page), 1200);
  await page.keyboard.press('.');
  await page.locator('kf-transport .clock', { hasText: /0:01\.[23]\d\d/ }).waitFor();
  await page.keyboard.press(' ');
  await waitForState(page, 'running');
  await page.keyboard.press('.');
  await waitForState(page, 'paused');
  await page.keyboard.press('e');
  await waitForState(page, 'finished');
  await page.keyboard.press('/');
  await page.keyboard.type('r e ');
  assert.deepEqual([await page.getByLabel('Redis command').inputValue(), await getSettledTime(page)], ['r e ', 60_000]);
});

test('a seek requested during a pending step takes precedence', async (t) => {
  const page = await site.open(t, { scenario });
  const finalState = await withStore(page, async (store) => {
    const call = store.runs.callSelected.bind(store.runs);
    store.runs.callSelected = (method, ...rest) => {
      const response = call(method, ...rest);
      if (method === 'run.getNextCycleTime') store.player.seek(store.player.duration);
      return response;
    };
    await store.player.stepCycle();
    await store.player.waitUntilSettled();
    return [store.player.state, store.player.now];
  });
  assert.deepEqual(finalState, ['finished', 60_000]);
});

test('language and theme follow the browser until they are switched', async (t) => {
  const page = await site.open(t, { locale: 'zh-CN', colorScheme: 'dark' });
  await page.locator('[data-theme="dark"] [data-chart="memory"]', { hasText: '内存' }).waitFor();
  assert.equal(await page.locator('html').getAttribute('lang'), 'zh-Hans');
  await getButton(page, '浅色主题').click();
  await getButton(page, 'English').click();
  await getButton(page, 'Dark theme').waitFor();
  await page.reload();
  await page.locator('[data-theme="light"] [data-chart="memory"]', { hasText: 'Memory' }).waitFor();
});

test("a preset is translated, but a user's scenario with the same title and run names is not", async (t) => {
  const page = await site.open(t, { locale: 'zh-CN' });
  const readTexts = () =>
    withStore(page, (store) => [store.scenarioText.title, store.scenarioText.formatRunName('no jitter')]);
  await loadScenario(page, 'midnight');
  assert.deepEqual(await readTexts(), ['午夜集体过期', '无抖动']);
  assert.equal(await page.title(), '午夜集体过期 · Keyfall');
  assert.equal(await page.getByLabel('场景', { exact: true }).inputValue(), 'midnight');

  const title = 'Everything expires at midnight';
  await loadScenario(page, { title, name: 'no jitter', about: 'Memory' });
  assert.deepEqual(await readTexts(), [title, 'no jitter']);
  assert.equal(await page.title(), `${title} · Keyfall`);
  assert.equal((await page.locator('kf-about p').first().innerText()).trim(), 'Memory');
});
