import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { findProgram, launchSite, runKeyfall, waitForState, withStore } from './browser.mjs';
import { dropFile } from './drop-file.mjs';
import { clickAndDownload, createTemporaryDirectory, getButton, selectShareFormat } from './export.mjs';
import { startHost } from './host.mjs';

const site = await launchSite();
after(site.close);

const title = '</script><!--<script><img src=x onerror="alert(1)"> $& 袜子';
const scenario = {
  title,
  about: title,
  duration: '1m',
  workloads: [
    { name: 'code', pattern: 'insert', rate: 50, ttl: '5s' },
    { name: '<!--', pattern: 'insert', rate: 5 },
  ],
  variants: [{ name: '</script>', config: { hz: 1 } }],
  view: { moment: '30s', variant: 1, scope: 'workload:<!--' },
};
const expectedState = { title, now: 30_000, runNames: ['</script>'], scope: 'workload:<!--' };

const getState = (store) => ({
  title: store.scenarioText.title,
  now: store.player.now,
  runNames: store.chartData.runNames,
  scope: store.view.options.scope,
});

/** Downloads the HTML file from the Share dialog of `page`, and returns its path. */
async function downloadHtmlFile(t, page, [formatLabel, downloadLabel] = ['HTML file', 'Download']) {
  await selectShareFormat(page, formatLabel);
  const download = await clickAndDownload(getButton(page, downloadLabel));
  assert.match(download.suggestedFilename(), /\.html$/);
  const path = join(createTemporaryDirectory(t), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Returns the paths of the scenario and of the HTML file that the command line writes for it. */
function writeHtmlFile(t) {
  const directory = createTemporaryDirectory(t);
  const [scenarioPath, htmlPath] = ['scenario.json', 'page.html'].map((name) => join(directory, name));
  writeFileSync(scenarioPath, JSON.stringify(scenario));
  writeFileSync(htmlPath, runKeyfall('run', scenarioPath, '--format', 'html'));
  return { scenarioPath, htmlPath };
}

/** Opens `path` offline. A request that the page's Content-Security-Policy blocks logs an error, which fails the test. */
async function openHtmlFile(t, path) {
  const url = pathToFileURL(path).href;
  const page = await site.open(t, { url: 'about:blank', offline: true });
  const requestUrls = [];
  page.on('request', (request) => /^(blob|data):/.test(request.url()) || requestUrls.push(request.url()));
  t.after(() => assert.deepEqual([...new Set(requestUrls)], [url]));
  await page.goto(url);
  await page.locator('kf-chart canvas').first().waitFor();
  return page;
}

test('the command line’s HTML file opens offline on the shared view, and keeps edits after a reload', async (t) => {
  const { htmlPath } = writeHtmlFile(t);
  assert.ok(statSync(htmlPath).size < 5e6, 'the wasm is not compressed');
  const page = await openHtmlFile(t, htmlPath);
  await waitForState(page, 'paused');
  assert.deepEqual(await withStore(page, getState), expectedState);
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(await page.locator('a[href]:not([href^="http"])').count(), 0, 'a link refers to a file of the site');

  await withStore(page, (store) => store.editor.setConfig('maxmemory', '64mb'));
  await waitForState(page, 'paused');
  const { fragment } = await withStore(page, (store) => store.editor.serialize());
  await page.waitForFunction((fragment) => location.hash === `#${fragment}`, fragment);
  await page.reload();
  await waitForState(page, 'paused');
  assert.equal(await withStore(page, (store) => store.current.scenario.config.maxmemory), '64mb');
});

test('the downloaded HTML file keeps the language, loads its panels, and can share itself again', async (t) => {
  // GitHub Pages serves a repository's site under a path prefix.
  const directory = join(import.meta.dirname, '../../dist');
  const url = `${await startHost(t, { directory, prefix: '/keyfall/' })}keyfall/`;
  const original = await site.open(t, { url, scenario, locale: 'zh-CN' });
  const page = await openHtmlFile(t, await downloadHtmlFile(t, original, ['HTML 文件', '下载']));
  await original.close();
  await waitForState(page, 'paused');
  assert.equal(await page.locator('html').getAttribute('lang'), 'zh-Hans');
  await withStore(page, (store) => store.panels.openSidePanel('lessons'));
  await page.locator('kf-lessons button').first().waitFor();

  await withStore(page, (store) => store.appearance.setLanguage('en'));
  await selectShareFormat(page, 'Link');
  await page.getByRole('note').getByText('file:// refers to your own machine').waitFor();
  assert.equal(await getButton(page, 'iframe').count(), 0);
  const copy = await openHtmlFile(t, await downloadHtmlFile(t, page));
  await waitForState(copy, 'paused');
  assert.deepEqual(await withStore(copy, getState), expectedState);
  assert.equal(await copy.locator('html').getAttribute('lang'), 'en');
});

test('an HTML file made during a replay has the earlier scenario and nothing of the capture', async (t) => {
  const page = await site.open(t, { scenario: { title: 'before', duration: '1s' } });
  const lines = Array.from(
    { length: 50 },
    (_, i) => `${1700000000 + i}.000000 [0 127.0.0.1:1] "SET" "confidential:${i}" "v"`,
  );
  await dropFile(page, 'confidential.txt', lines.join('\n'));
  await page.getByRole('button', { name: 'Close the replay' }).waitFor();
  await waitForState(page, 'finished');

  const path = await downloadHtmlFile(t, page);
  const html = readFileSync(path, 'utf8');
  const sharedScenario = runKeyfall('presets', html.match(/\{"fragment":"([\w-]+)"/)[1]);
  assert.equal(JSON.parse(sharedScenario).title, 'before');
  assert.ok(!(path + html + sharedScenario).includes('confidential'));
});

test('in Firefox both HTML files open from file://, and end with the command line’s key count', async (t) => {
  const { scenarioPath, htmlPath } = writeHtmlFile(t);
  const original = await site.open(t, { scenario });
  const downloadedPath = await downloadHtmlFile(t, original);
  await original.close();
  const expectedKeyCount = JSON.parse(runKeyfall('run', scenarioPath, '--format', 'json')).runs[1].summary.figures.keys;

  const executablePath = findProgram('firefox-esr', 'firefox');
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, timeout: 120_000 });
  t.after(() => browser.close());
  for (const path of [htmlPath, downloadedPath]) {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.goto(pathToFileURL(path).href);
    await page.waitForSelector('kf-app[data-state="paused"] >>> kf-chart >>> canvas');
    const store = await page.evaluateHandle(() => document.querySelector('kf-app').store);
    await store.evaluate(({ player }) => player.waitUntilSettled());
    assert.deepEqual(await store.evaluate(getState), expectedState);
    await page.keyboard.press('e');
    await page.waitForSelector('kf-app[data-state="finished"]');
    const summary = await store.evaluate(async ({ runs }) => (await runs.callSelected('run.summarize', {})).result);
    assert.equal(summary.figures.keys, expectedKeyCount);
    assert.deepEqual(errors, []);
    await page.close();
  }
});
