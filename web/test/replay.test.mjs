import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { findAccessibilityViolations, launchSite, runKeyfall, waitForState, withStore } from './browser.mjs';
import { dropFile } from './drop-file.mjs';

const site = await launchSite();
after(site.close);

const getFixturePath = (name) =>
  fileURLToPath(new URL(`../../engine/internal/input/trace/testdata/${name}`, import.meta.url));
const initialScenario = { version: 1, title: 'Mine', seed: 1, duration: '10s', workloads: [{ rate: 100 }] };
const formatGetLine = (i) => `${1767225600 + Math.floor(i / 1000)}.000000 [0 192.0.2.1:1] "GET" "secret:${i % 100}"\n`;

async function getFinalMetrics(page) {
  await page.locator('kf-replay').getByRole('button', { name: 'Close the replay' }).waitFor();
  await waitForState(page, 'finished');
  return withStore(page, async (store) => (await store.runs.callSelected('run.summarize')).result.figures);
}

const getTitle = (page) => withStore(page, (store) => (store.current.driver ?? store.current.scenario).title);

test('a dropped capture produces the recorded counts, as on the command line, and is excluded from the link', async (t) => {
  const page = await site.open(t, { scenario: initialScenario });
  const requests = [];
  page.on('request', (request) => requests.push(request));
  await dropFile(page, 'monitor-shop.txt.gz', gzipSync(readFileSync(getFixturePath('monitor-shop.txt'))));
  const actual = await getFinalMetrics(page);
  assert.deepEqual([actual.keyspace_hits, actual.keyspace_misses], [333, 267]);
  assert.deepEqual(
    actual,
    JSON.parse(runKeyfall('replay', getFixturePath('monitor-shop.txt'), '--format', 'json')).runs[0].summary.figures,
  );
  await page.getByText('1,361 requests: 333 hits and 267 misses').waitFor();
  await page.locator('kf-chart').getByText('Hit rate').first().waitFor();
  assert.deepEqual(await findAccessibilityViolations(page), []);
  assert.equal(JSON.parse(await withStore(page, async (store) => (await store.editor.serialize()).text)).title, 'Mine');

  await page.getByRole('button', { name: 'Summarize as a scenario' }).click();
  await page.getByText(/the summary hits .* 55\.5%/).waitFor();
  await page.getByRole('button', { name: 'Open the scenario' }).click();
  await page.locator('kf-replay').waitFor({ state: 'detached' });
  const { text } = await withStore(page, (store) => store.editor.serialize());
  assert.match(text, /Trace summary/);
  assert.doesNotMatch(text, /product|monitor-shop|192\.0\.2/);
  assert.deepEqual(
    requests.filter((request) => request.method() !== 'GET' || !request.url().startsWith(site.url)),
    [],
  );
});

test('skipped lines of a capture are reported, and a changed setting replays it again', async (t) => {
  const page = await site.open(t, { scenario: initialScenario });
  await dropFile(page, 'edge.txt', readFileSync(getFixturePath('monitor-edge-cases.txt')));
  const actual = await getFinalMetrics(page);
  assert.deepEqual([actual.keyspace_hits, actual.keyspace_misses, actual.keys], [3, 2, 8]);
  await page.getByText('had no effect: AUTH ×1').waitFor();
  await page.getByText(/line 25.*skipped the end/i).waitFor();

  await withStore(page, (store) => store.editor.setConfig('maxmemory', '1'));
  assert.equal((await getFinalMetrics(page)).keys, 0);
  await page.getByRole('button', { name: 'Close the replay' }).click();
  await page.locator('kf-replay').waitFor({ state: 'detached' });
  assert.deepEqual(await withStore(page, (store) => [store.current.scenario.title, store.current.scenario.config]), [
    'Mine',
    undefined,
  ]);
});

test('a CSV trace prompts for its column mapping and missing fields', async (t) => {
  const page = await site.open(t, { scenario: initialScenario });
  await dropFile(page, 'orders.csv', 'placed;<b>sku</b>\n0;a\n8;a\n16;a\n');
  const dialog = page.locator('kf-trace');
  await dialog.getByText('<b>sku</b>').waitFor();
  await dialog.getByLabel('Column 1').selectOption('Time');
  await dialog.getByLabel('Column 2').selectOption('Key');
  await dialog.getByRole('textbox', { name: 'TTL' }).fill('10');
  await dialog.getByRole('button', { name: 'Start the replay' }).click();
  await dialog.getByText('invalid duration "10"').waitFor();
  assert.deepEqual(await findAccessibilityViolations(page), []);

  await dialog.getByRole('textbox', { name: 'TTL' }).fill('10s');
  await dialog.getByRole('button', { name: 'Start the replay' }).click();
  assert.equal((await getFinalMetrics(page)).keyspace_hits, 1);

  await page.getByRole('button', { name: 'Replay options' }).click();
  await dialog.getByRole('switch', { name: 'Renew the TTL' }).check();
  await dialog.getByRole('button', { name: 'Start the replay' }).click();
  await dialog.waitFor({ state: 'detached' });
  assert.equal((await getFinalMetrics(page)).keyspace_hits, 2);
});

test('an invalid capture is rejected with its line number, and the scenario is unchanged', async (t) => {
  const page = await site.open(t, { scenario: initialScenario });
  const validLines = Array.from({ length: 50_000 }, (_, i) => formatGetLine(i)).join('');
  for (const [name, content, expectedError] of [
    ['early.txt', `${formatGetLine(0)}hunter2\n${formatGetLine(1)}`, /early\.txt.*line 2.*not a line of MONITOR/i],
    ['late.txt', `${validLines}hunter2\n${formatGetLine(50_000)}`, /late\.txt.*line 50001.*not a line of MONITOR/i],
    ['cut.gz', gzipSync(validLines).subarray(0, 500), /cut\.gz.*truncated/],
    ['packed.zst', Buffer.from('28b52ffd04000100000099e9d851', 'hex'), /packed\.zst.*decompress any other format/],
  ]) {
    await dropFile(page, name, content);
    await page.getByText(expectedError).first().waitFor();
    assert.equal(await getTitle(page), 'Mine');
  }
});

test('a long replay shows its progress and can be cancelled', async (t) => {
  const page = await site.open(t, { scenario: initialScenario });
  await dropFile(page, 'long.csv', '0,key,3,100,1,get,0\n'.repeat(50_000), 100);
  const progress = page.locator('kf-replay progress');
  await page.waitForFunction((bar) => bar.value > 0, await progress.elementHandle());
  await page.locator('kf-replay').getByRole('button', { name: 'Cancel' }).click();
  await page.locator('kf-replay').waitFor({ state: 'detached' });
  assert.equal(await getTitle(page), 'Mine');
});
