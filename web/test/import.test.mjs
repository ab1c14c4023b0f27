import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { findAccessibilityViolations, launchSite, runKeyfall, waitForSyncedUrl, withStore } from './browser.mjs';
import { dropFile } from './drop-file.mjs';

const site = await launchSite();
after(site.close);

const getFixturePath = (path) => fileURLToPath(new URL(`../../engine/internal/input/${path}`, import.meta.url));
const valkeyInfoPath = getFixturePath('info/testdata/info-valkey-9.1-twice.txt');
const confPath = getFixturePath('conf/testdata/redis.conf');
const smallScenario = { version: 1, title: 'Mine', duration: '10s', workloads: [{ rate: 100 }] };

async function openImport(t, options) {
  const page = await site.open(t, { scenario: smallScenario, ...options });
  await page.getByRole('button', { name: /^(Import|导入)$/ }).click();
  return { page, dialog: page.locator('kf-import'), textarea: page.locator('kf-import textarea') };
}

const getScenario = (page) => withStore(page, (store) => store.current.scenario);

test('pasted INFO produces the same findings and scenario as the command line', async (t) => {
  const { page, dialog, textarea } = await openImport(t);
  await textarea.fill(readFileSync(valkeyInfoPath, 'utf8'));
  const expected = JSON.parse(runKeyfall('diagnose', valkeyInfoPath, '--set', 'zipf=0.7', '--format', 'json'));
  for (const { summary, evidence } of expected.findings) {
    for (const { text } of [summary, ...evidence]) await dialog.getByText(text).first().waitFor();
  }
  assert.deepEqual(await findAccessibilityViolations(page), []);

  await dialog.getByLabel('zipf', { exact: true }).fill('steep');
  await page.keyboard.press('Enter');
  await dialog.getByText('zipf: "steep" is not a number from 0 to 3').waitFor();

  // The click both commits the edit and runs the scenario.
  await dialog.getByLabel('zipf', { exact: true }).fill('0.7');
  await dialog.getByRole('button', { name: 'Run this scenario' }).click();
  await dialog.waitFor({ state: 'detached' });
  assert.deepEqual(await getScenario(page), expected.start.scenario);

  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await dialog.getByText('corrected', { exact: true }).waitFor();
});

test('a redis.conf imports its settings, and its password is never shown, stored or sent', async (t) => {
  const { page, dialog } = await openImport(t);
  const requests = [];
  page.on('request', (request) => requests.push(request));
  await dialog.locator('[type="file"]').setInputFiles(confPath);
  await dialog.getByRole('row', { name: 'maxmemory 1,500,000,000' }).waitFor();
  assert.equal(await page.getByText('example only').count(), 0);
  await dialog.getByRole('button', { name: 'Use only the settings' }).click();
  await dialog.waitFor({ state: 'detached' });

  const output = runKeyfall('run', await waitForSyncedUrl(page), '--format', 'json');
  assert.equal(JSON.parse(output).scenario.title, 'Mine');
  assert.equal(JSON.parse(output).scenario.config['maxmemory-policy'], 'allkeys-lfu');
  assert.doesNotMatch(output, /example only|requirepass|redis\.conf/);
  assert.ok(requests.every((request) => request.method() === 'GET' && !request.url().includes('example')));
});

test('each invalid line is reported in Chinese, and the scenario is unchanged', async (t) => {
  const { page, dialog } = await openImport(t, { locale: 'zh-CN' });
  const before = await getScenario(page);
  await dialog.locator('[type="file"]').setInputFiles(getFixturePath('conf/testdata/redis-invalid.conf'));
  const problems = dialog.locator('.problems li');
  await problems.first().waitFor();
  assert.equal(await problems.count(), 4);
  assert.match(await problems.last().textContent(), /^redis-invalid\.conf：.*4.*：hz：Redis 不允许/);
  assert.deepEqual(await getScenario(page), before);
});

test('a dropped scenario opens, an invalid one changes nothing, and a capture is replayed', async (t) => {
  const page = await site.open(t, { scenario: smallScenario });
  await dropFile(page, 'bad.json', '{"version": 1, "titel": "x"}');
  await page
    .getByRole('alert')
    .getByText(/bad\.json.*did you mean "title"/)
    .waitFor();
  assert.equal((await getScenario(page)).title, 'Mine');

  await dropFile(page, 'good.json', JSON.stringify({ ...smallScenario, title: 'Dropped' }));
  await page.waitForFunction(() => document.title.startsWith('Dropped'));
  await page.locator('kf-import').waitFor({ state: 'detached' });

  await dropFile(page, 'capture.txt', 'OK\n1700000000.000001 [0 127.0.0.1:1] "SET" "stats" "used_memory:5"\n');
  await page.locator('kf-replay').waitFor();
});
