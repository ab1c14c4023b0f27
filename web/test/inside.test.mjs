import assert from 'node:assert/strict';
import test, { after } from 'node:test';
import {
  findAccessibilityViolations,
  launchSite,
  loadScenario,
  runConsoleCommand,
  runKeyfall,
  runToEnd,
  waitForState,
  withStore,
} from './browser.mjs';
import { dropFile } from './drop-file.mjs';

const site = await launchSite();
after(site.close);

const cacheScenario = {
  version: 1,
  title: 'Cache',
  duration: '30s',
  config: { maxmemory: '1500kb', 'maxmemory-policy': 'allkeys-lru' },
  workloads: [
    { name: 'product', pattern: 'read-through', rate: 2000, keys: 20000, zipf: 0.9, ttl: '3s' },
    { name: 'code', pattern: 'insert', rate: 300, ttl: '1s' },
  ],
};

const getButton = (page, name) => page.getByRole('button', { name, exact: true });
const getReadout = (page) => page.locator('kf-map #readout');
const getHistoryEntries = (page) => page.locator('kf-key-history li').allInnerTexts();

async function seek(page, time) {
  await withStore(page, (store, time) => store.player.seek(time), time);
  await page.waitForFunction(
    ([map, time]) => map.answer?.now === time,
    [await page.locator('kf-map').elementHandle(), time],
  );
}

/** Counts the map's pixels in one of the palette's colours. */
const countPixels = (page, color) =>
  page.locator('kf-map').evaluate(async (map, color) => {
    await map.updateComplete;
    const canvas = map.renderRoot.querySelector('canvas');
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const toHexColor = (i) =>
      `#${[...data.subarray(i, i + 3)].map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
    let count = 0;
    for (let i = 0; i < data.length; i += 4)
      count += data[i + 3] === 255 && toHexColor(i) === map.store.appearance.colors[color];
    return count;
  }, color);

async function openKeyHistory(page, name) {
  await getButton(page, 'Key history').click();
  await page.getByLabel('Key name').fill(name);
  await page.keyboard.press('Enter');
  await page.locator('kf-key-history [aria-busy=false] :is(li, p)').first().waitFor();
}

test('the map is shown beside the charts, and observing it changes no sample', async (t) => {
  const page = await site.open(t, { scenario: cacheScenario });
  const box = await page.locator('kf-map').boundingBox();
  assert.ok(box.x > 1000 && box.y + box.height < 850, JSON.stringify(box));

  await withStore(page, (store) => store.player.setSpeed(30));
  await getButton(page, 'Play').click();
  await waitForState(page, 'finished');
  const { fragment } = await withStore(page, (store) => store.editor.serialize());
  const rows = runKeyfall('run', `${site.url}#${fragment}`, '--format', 'csv').trim().split('\n');
  const getLastValue = (name) => Number(rows.at(-1).split(',')[rows[0].split(',').indexOf(name)]);
  const { result } = await withStore(page, (store) => store.runs.callSelected('inspect.getBreakdown'));
  for (const name of ['keys', 'expired_on_read', 'expired_by_sweep', 'evicted_keys']) {
    assert.ok(getLastValue(name) > 0, name);
    assert.equal(result.rows.at(-1).figures[name], getLastValue(name), name);
  }
});

test('a stepped cycle deletes dead keys, and lists its batches', async (t) => {
  const workloads = [{ name: 'k', pattern: 'bulk', keys: 300, deadline: '1s' }];
  const page = await site.open(t, { scenario: { version: 1, duration: '1m', server: 'redis-7.2', workloads } });
  await seek(page, 1001);
  assert.match(await page.getByLabel('Keys shown').innerText(), /Live\s+0\s+Dead\s+300/);
  assert.ok((await countPixels(page, 'dead')) > 1000);

  await getButton(page, 'Next cycle').click();
  await page.getByText('It ended because no key with a TTL is left.').waitFor();
  await page.getByText('There are no keys here.').waitFor();
  assert.match(
    await page.locator('kf-cycle li').first().innerText(),
    /examined (2\d), \1 dead, 100% is over 10%: again/,
  );
  await page.getByRole('button', { name: /⋯ \d+ more/ }).click();
  await page.locator('kf-cycle li').nth(12).waitFor();
  assert.equal(await countPixels(page, 'dead'), 0);
  assert.ok((await countPixels(page, 'sweep')) > 100);
});

test('an eviction shows its sample, pool and victim, and ends the key history of the victim', async (t) => {
  const page = await site.open(t, { scenario: cacheScenario });
  await seek(page, 10_000);
  await getButton(page, 'Eviction').click();
  await getButton(page, 'Evict one key').click();
  await page.getByText('Exact LRU would evict').waitFor();
  assert.equal(await page.getByLabel('Sampled keys').locator('li').count(), 5);
  const victim = page.locator('kf-eviction .card button').first();
  const name = await victim.innerText();
  assert.equal(await page.getByLabel('Eviction pool').locator('.victim button').first().innerText(), name);
  assert.deepEqual(await withStore(page, (store) => store.current.scenario.events), [
    { at: '10s', command: 'SIM EVICT' },
  ]);
  assert.deepEqual(await findAccessibilityViolations(page), []);

  await victim.click();
  await page.locator('kf-key-history li', { hasText: /0:10\.000\s+Evicted/ }).waitFor();
  assert.equal(await page.getByLabel('Key name').inputValue(), name);
});

test('the keyboard navigates from the whole map to one key and back', async (t) => {
  const page = await site.open(t, { scenario: cacheScenario });
  await seek(page, 10_000);
  await page.getByRole('application').focus();
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowRight');
  await getReadout(page)
    .getByText(/^Buckets \d+ to \d+$/)
    .waitFor();
  await page.keyboard.press('Enter');
  await getReadout(page).getByText('Each block is a key').waitFor();

  const cell = await page
    .locator('kf-map')
    .evaluate(({ answer }) => Math.floor(answer.counts.findIndex((n, i) => n && i % 7 < 2) / 7));
  await page.keyboard.press('Home');
  for (let i = 0; i < cell; i++) await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await page.locator('kf-key-history li', { hasText: 'Written, with a TTL of' }).first().waitFor();
  assert.equal(
    await page.getByLabel('Key name').inputValue(),
    await getReadout(page).locator('button').first().innerText(),
  );
  assert.equal(await withStore(page, (store) => store.player.now), 10_000);
  assert.deepEqual(await findAccessibilityViolations(page), []);

  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await getReadout(page).getByText('Click to see individual keys').waitFor();
});

test('a click on a key shows its history, which updates after later commands', async (t) => {
  const page = await site.open(t, { scenario: { version: 1, duration: '1m' } });
  await runConsoleCommand(page, 'SET <b>cart</b> socks EX 5');
  await page.getByLabel('Keys shown').getByText('1', { exact: true }).waitFor();
  const position = await page.locator('kf-map').evaluate(({ answer, grid }) => {
    const cell = Math.floor(answer.counts.findIndex(Boolean) / 7);
    return { x: grid.left(cell) + 5, y: grid.foot(cell) - 5 };
  });
  await page.locator('kf-map canvas').click({ position });
  await page.locator('kf-key-history li.future', { hasText: 'Removed by the active expire cycle' }).waitFor();
  assert.equal(await getReadout(page).locator('button').innerText(), '<b>cart</b>');

  await runConsoleCommand(page, 'DEBUG SET-ACTIVE-EXPIRE 0');
  await page.locator('kf-key-history li', { hasText: /1:00\.000\s+Still in memory/ }).waitFor();
  await getButton(page, '0:05.001').click();
  await getReadout(page).getByText('dead for 1 ms').waitFor();

  await openKeyHistory(page, 'nobody');
  await page.getByText('Nothing wrote or read nobody in database 0').waitFor();
});

test('a long key history search does not pause the run, and can be cancelled', async (t) => {
  const workloads = [{ name: 'k', pattern: 'read-through', rate: 50_000, keys: 100 }];
  const page = await site.open(t, { scenario: { version: 1, duration: '1d', workloads } });
  await withStore(page, (store) => store.player.setSpeed(1));
  await getButton(page, 'Play').click();
  await getButton(page, 'Key history').click();
  await page.getByLabel('Key name').fill('k:1');
  await page.keyboard.press('Enter');
  await page.locator('kf-key-history [aria-busy=true] li', { hasText: /Read [\d,]+ times/ }).waitFor();
  const closed = page.workers().at(-1).waitForEvent('close');
  await page.locator('kf-key-history').getByRole('button', { name: 'Cancel' }).click();
  await closed;
  assert.equal((await getHistoryEntries(page)).length, 3);
  assert.equal(await withStore(page, (store) => store.player.state), 'running');
});

test('a key of a dropped capture has a key history', async (t) => {
  const page = await site.open(t, { scenario: cacheScenario });
  const capture = [
    '1.0 [0 127.0.0.1:1] "SET" "cart" "socks" "EX" "2"',
    '2.0 [0 127.0.0.1:1] "GET" "cart"',
    '9.0 [0 127.0.0.1:1] "PING"',
  ]
    .map((line) => `180000000${line.replace(' ', '00000 ')}\n`)
    .join('');
  await dropFile(page, 'monitor.txt', capture);
  await waitForState(page, 'finished');
  await openKeyHistory(page, 'cart');
  assert.match(
    (await getHistoryEntries(page)).join('\n'),
    /TTL of 2\ss.*0:01\.000\s+Read once.*Expired.*Removed by the active expire cycle/s,
  );
});

test('the map offers the databases, shards and replica of a run', async (t) => {
  const workloads = [
    { name: 'a', pattern: 'bulk', keys: 30, ttl: '1h' },
    { name: 'b', pattern: 'bulk', keys: 70, ttl: '1h', db: 3 },
  ];
  const page = await site.open(t, { scenario: { version: 1, duration: '1m', replica: { lag: '10s' }, workloads } });
  const waitForKeyCount = (keys) => page.getByLabel('Keys shown').getByText(keys, { exact: true }).first().waitFor();
  await seek(page, 1000);
  await waitForKeyCount('30');
  await page.getByLabel('Database to show').selectOption('Database 3');
  await waitForKeyCount('70');
  await page.getByLabel('Node to show').selectOption('Replica');
  await page.getByText('There are no keys here.').waitFor();
  await page.getByText('A replica runs no active expire cycle.').waitFor();

  await loadScenario(page, { ...cacheScenario, shards: 3 });
  await seek(page, 25_000);
  await page.getByLabel('Shard to show').selectOption('Shard 2');
  await getButton(page, 'Eviction').click();
  await getButton(page, 'Evict one key').click();
  await page.getByText('Evicted key').waitFor();
  assert.equal(await withStore(page, (store) => store.current.scenario.events[0].command), 'SIM EVICT 2');
});

test('a million keys are drawn from a subset of buckets, and the map reports it', async (t) => {
  const workloads = [{ name: 'k', pattern: 'bulk', keys: 1_000_000, ttl: '1h' }];
  const page = await site.open(t, { scenario: { version: 1, duration: '1m', workloads } });
  await seek(page, 30_000);
  assert.match(await getReadout(page).innerText(), /1,048,576 buckets.*Drawn from 1 bucket in 32/);
  assert.match(await page.getByLabel('Keys shown').innerText(), /Live\s+≈(9[89]\d|1,0[01]\d|1,02[0-4]),000\b/);
});

test('with reduced motion, nothing flashes while the run plays', async (t) => {
  const page = await site.open(t, { scenario: { ...cacheScenario, duration: '1h' }, reducedMotion: 'reduce' });
  await seek(page, 10_000);
  await withStore(page, (store) => store.player.setSpeed(1));
  await getButton(page, 'Play').click();
  const map = await page.locator('kf-map').elementHandle();
  await page.waitForFunction((map) => map.answer.now > 11_000 && map.answer.counts.some((n, i) => n && i % 7 > 2), map);
  assert.ok((await countPixels(page, 'dead')) > 0);
  assert.equal(
    (await countPixels(page, 'sweep')) + (await countPixels(page, 'read')) + (await countPixels(page, 'evicted')),
    0,
  );
});

test('the histograms show the workload selected in the table, also in Chinese', async (t) => {
  const page = await site.open(t, { scenario: cacheScenario, locale: 'zh-CN', colorScheme: 'dark' });
  await runToEnd(page);
  const breakdown = page.locator('kf-breakdown');
  await breakdown.getByRole('button', { name: 'code' }).click();
  await breakdown.locator('kf-chart', { hasText: /过期延迟\s*code/ }).waitFor();
  await breakdown.locator('kf-chart', { hasText: /淘汰时的年龄\s*code/ }).waitFor();
  assert.equal(await withStore(page, (store) => store.view.options.scope), 'workload:code');
  assert.match(await page.locator('kf-cycle li').first().innerText(), /检查 \d+ 个/);
  assert.deepEqual(await findAccessibilityViolations(page), []);
});
