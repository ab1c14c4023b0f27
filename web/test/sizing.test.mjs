import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { findAccessibilityViolations, launchSite, runKeyfall, waitForSyncedUrl, withStore } from './browser.mjs';

const site = await launchSite();
after(site.close);

const cacheScenario = {
  version: 1,
  seed: 1,
  duration: '20s',
  workloads: [{ rate: 2000, keys: 10000, zipf: 1, ttl: '5s' }],
};

async function openSizing(page) {
  await page.getByRole('button', { name: 'Size it' }).click();
  return page.locator('kf-sizing');
}

async function submitTarget(dialog, target) {
  await dialog.locator('.goal input').fill(target);
  await dialog.getByRole('button', { name: 'Search' }).click();
}

async function downloadReport(page, format) {
  const button = page.locator('kf-sizing').getByRole('button', { name: format });
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  return readFileSync(await download.path(), 'utf8');
}

test('the page sizes a scenario as the command line does, and applies the recommendation', async (t) => {
  const page = await site.open(t, { scenario: cacheScenario });
  const link = await waitForSyncedUrl(page);
  const dialog = await openSizing(page);
  await dialog.getByText('No maxmemory gives 95%').waitFor();

  await submitTarget(dialog, '60');
  const [expected] = JSON.parse(runKeyfall('sweep', link, '--hit-rate', '60%', '--format', 'json')).answers;
  await dialog.getByText(expected.summary.text).waitFor();
  assert.equal(await downloadReport(page, 'CSV'), runKeyfall('sweep', link, '--hit-rate', '60%', '--format', 'csv'));
  assert.match(await downloadReport(page, 'SVG'), /^<svg[\s\S]*exact LRU/);
  assert.deepEqual(await findAccessibilityViolations(page), []);

  await dialog.getByRole('button', { name: 'Run with these' }).click();
  await dialog.waitFor({ state: 'detached' });
  assert.deepEqual(await withStore(page, (store) => store.current.scenario.config), expected.settings);
});

test('a dead memory target produces redis.conf lines, and an invalid size shows an error', async (t) => {
  const page = await site.open(t, { scenario: cacheScenario });
  const [expected] = JSON.parse(
    runKeyfall('sweep', await waitForSyncedUrl(page), '--dead', '5%', '--format', 'json'),
  ).answers;
  const dialog = await openSizing(page);
  await dialog.getByRole('button', { name: 'Dead keys' }).click();
  await dialog.getByText(expected.summary.text).waitFor();
  assert.equal(await dialog.locator('pre').textContent(), expected.conf.join('\n'));

  await dialog.getByRole('button', { name: 'Memory', exact: true }).click();
  await dialog.getByText('Options', { exact: true }).click();
  await dialog.getByLabel('Sizes').fill('1mb, 1.5gb');
  await submitTarget(dialog, '60');
  await dialog.getByText('maxmemory: "1.5gb" is not a size').waitFor();
});

test('a long search can be stopped, which terminates its workers', async (t) => {
  const page = await site.open(t, { scenario: { ...cacheScenario, duration: '20d', interval: '1h' } });
  const dialog = await openSizing(page);
  await page.waitForEvent('worker');
  await dialog.getByRole('button', { name: 'Stop' }).click();
  await dialog.getByText('Stopped after 0 runs').waitFor();
  await Promise.all(
    page
      .workers()
      .slice(1)
      .map((worker) => new Promise((resolve) => worker.once('close', resolve))),
  );
  assert.equal(page.workers().length, 1);
});

test('a trace is sized as on the command line', async (t) => {
  const directory = mkdtempSync(join(tmpdir(), 'keyfall-'));
  t.after(() => rmSync(directory, { recursive: true }));
  const file = join(directory, 'capture.txt');
  const lines = Array.from({ length: 3000 }, (_, i) => {
    const [linePrefix, key] = [`${1700000000 + i}.000000 [0 127.0.0.1:1]`, `k${(i * i) % 401}`];
    return `${linePrefix} "GET" "${key}"\n${linePrefix} "SET" "${key}" "${'v'.repeat(500)}"\n`;
  });
  writeFileSync(file, lines.join(''));

  const page = await site.open(t, { scenario: cacheScenario });
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await page.locator('kf-import [type="file"]').setInputFiles(file);
  await page.locator('kf-replay').waitFor();
  await submitTarget(await openSizing(page), '50');
  await page.getByText('The least memory for a 50% hit rate').waitFor();
  assert.equal(
    await downloadReport(page, 'CSV'),
    runKeyfall('sweep', '--trace', file, '--hit-rate', '50%', '--format', 'csv'),
  );
});

test('an invalid option in a collapsed section expands the section', async (t) => {
  const dialog = await openSizing(await site.open(t, { scenario: cacheScenario }));
  const [options, warmUp] = [dialog.getByText('Options'), dialog.locator('[name="warmUp"]')];
  await options.click();
  await warmUp.fill('1000');
  await options.click();
  await submitTarget(dialog, '50');
  assert.ok(await warmUp.isVisible());
});
