import assert from 'node:assert/strict';
import test, { after } from 'node:test';
import {
  launchSite,
  runConsoleCommand,
  runKeyfall,
  runToEnd,
  waitForState,
  waitForSyncedUrl,
  withStore,
} from './browser.mjs';

const site = await launchSite();
after(site.close);

const emptyScenario = { duration: '2m' };
const busyScenario = { duration: '2m', workloads: [{ name: 'cart', pattern: 'insert', rate: 5, ttl: '1h' }] };

async function seekTo(page, time) {
  await withStore(page, (store, time) => store.player.seek(time), time);
  await withStore(page, (store) => store.player.waitUntilSettled());
}

/** Executes `lines` without waiting for each reply, and returns the replies. */
const executeLines = (page, ...lines) =>
  withStore(
    page,
    (store, lines) => Promise.all(lines.map(async (line) => (await store.commands.execute(line)).text)),
    lines,
  );

/** Returns the legend's value and the last point of the memory chart, summed over its areas. */
const readMemoryChart = (page) =>
  withStore(page, (store) => {
    const { spec, traces } = store.chartData.charts.find((chart) => chart.spec.id === 'memory');
    const areas = traces[0].lines.filter((_, index) => spec.lines[index].style === 'area');
    const sumAreas = (read) => areas.reduce((sum, area) => sum + read(area), 0);
    return [sumAreas((area) => area.current), sumAreas((area) => area.values.at(-1))];
  });

const waitForPrompt = (page, text) => page.locator('kf-console #prompt').getByText(text, { exact: true }).waitFor();

test('the charts, the metrics table and the headline agree with INFO after a command', async (t) => {
  const page = await site.open(t, { scenario: emptyScenario });
  for (const [index, time] of [0, 10_500, 20_000, 120_000].entries()) {
    await seekTo(page, time);
    const [, info] = await executeLines(page, `SETRANGE large:${index} 500000 x`, 'INFO memory');
    const usedMemory = Number(info.match(/^used_memory:(\d+)/m)[1]);
    assert.deepEqual(await readMemoryChart(page), [usedMemory, usedMemory], `at ${time} ms`);
    await page.locator('kf-finding p', { hasText: new RegExp(`\\b${index + 1} keys?\\b`) }).waitFor();
    await page.getByRole('button', { name: 'Metrics and export', exact: true }).click();
    await page
      .locator('kf-metrics-table')
      .getByRole('row', { name: `keys ${index + 1}`, exact: true })
      .waitFor();
    await page.keyboard.press('Escape');
  }

  await waitForSyncedUrl(page);
  await page.reload();
  await waitForState(page, 'finished');
  assert.equal(await runConsoleCommand(page, 'DBSIZE'), '(integer) 4');
});

test('a command during playback reaches the charts before the next sample', async (t) => {
  const page = await site.open(t, { scenario: { ...busyScenario, interval: '1m' } });
  await seekTo(page, 60_000);
  await withStore(page, (store) => {
    store.player.setSpeed(0.01);
    store.player.play();
  });
  await executeLines(page, 'SETRANGE large 900000 x');
  const [legendValue] = await readMemoryChart(page);
  const [info] = await executeLines(page, 'INFO memory');
  assert.ok(Math.abs(legendValue - info.match(/^used_memory:(\d+)/m)[1]) < 10_000, `${legendValue}, but ${info}`);
  assert.equal(await withStore(page, (store) => store.player.state), 'running');
});

test('SIM ADVANCE past the end extends the run and its link, and undo restores it', async (t) => {
  const page = await site.open(t, { scenario: { ...busyScenario, duration: '10s' } });
  await runToEnd(page);
  assert.deepEqual(await executeLines(page, 'SET a 1 EX 100', 'SIM ADVANCE 80s', 'TTL a'), [
    'OK',
    'OK',
    '(integer) 20',
  ]);
  assert.equal(JSON.parse(runKeyfall('presets', await waitForSyncedUrl(page))).duration, '1m30s');
  assert.match(await runConsoleCommand(page, 'SIM ADVANCE 30d'), /^\(error\) ERR duration: .* is not between/);

  const restored = await withStore(page, async ({ editor, player }) => {
    await editor.undo();
    await editor.undo();
    await player.waitUntilSettled();
    return [player.duration, player.now];
  });
  assert.deepEqual(restored, [10_000, 10_000]);
});

test('a transaction keeps its error after a seek and a reload, and captures no form edit or event', async (t) => {
  const events = [{ at: '5s', command: 'SET scheduled 1' }];
  const page = await site.open(t, { scenario: { ...emptyScenario, events } });
  await executeLines(page, 'SIM ADVANCE 1s', 'SELECT 1', 'MULTI', 'CONFIG SET hz 99');
  assert.match(await runConsoleCommand(page, 'NOSUCH'), /^\(error\) ERR unknown command/);
  await waitForPrompt(page, '[1](TX)>');
  await page.getByRole('textbox', { name: 'hz', exact: true }).fill('50');
  await page.keyboard.press('Enter');
  await seekTo(page, 0);
  await waitForPrompt(page, '>');
  await seekTo(page, 10_000);
  await waitForSyncedUrl(page);
  await page.reload();
  await waitForPrompt(page, '[1](TX)>');

  assert.deepEqual(await executeLines(page, 'EXEC', 'CONFIG GET hz', 'SELECT 0', 'GET scheduled'), [
    '(error) EXECABORT Transaction discarded because of previous errors.',
    '1) "hz"\n2) "50"',
    'OK',
    '"1"',
  ]);
  assert.equal(await page.getByText('sets hz to 99').count(), 0);
  assert.equal(await withStore(page, (store) => store.runs.list[0].status.notices), undefined);
});

test('help and SIM replies are translated, and replies from Redis are not', async (t) => {
  const page = await site.open(t, { scenario: emptyScenario, locale: 'zh-CN', viewport: { width: 320, height: 640 } });
  const consoleElement = page.locator('kf-console');
  for (const [line, expected] of [
    ['?', /^模拟的 Redis .*\n字符串 \(@string\): GET/],
    ['help set', /^SET key value .*\n {2}设置字符串/],
    ['SIM CYCLE', /^检查 0 个.*没有带 TTL 的键$/],
    ['SIM LINK UP', /^\(error\) ERR 没有副本/],
    ['SIM ADVANCE', /^\(error\) ERR 用法：SIM ADVANCE duration$/],
    ['GET', /^\(error\) ERR wrong number of arguments/],
  ]) {
    await consoleElement.evaluate((element, line) => element.runCommand(line), line);
    assert.match(await consoleElement.locator('pre').last().innerText(), expected);
  }
  assert.ok(await consoleElement.locator('.log').evaluate((log) => log.scrollWidth <= log.clientWidth));
});
