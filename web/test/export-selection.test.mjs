import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { classifyReachability } from '../src/share/reachability.ts';
import { exportSamples, launchSite, runKeyfall, runToEnd, waitForState, withStore } from './browser.mjs';
import { clickAndDownload, getButton, readSharedText, selectShareFormat } from './export.mjs';
import { buildHtmlPage, startHost, waitForEmbedState } from './host.mjs';

const site = await launchSite();
after(site.close);

const scenario = {
  duration: '1m',
  workloads: [
    { name: 'code', pattern: 'insert', rate: 50, ttl: '5s' },
    { name: 'index', pattern: 'insert', rate: 5 },
  ],
  variants: [{ name: 'pair', strategy: 'lazy-only', replica: {} }],
};

/** Opens the scenario at its end, with its variant and its second workload selected. */
async function openWithSelection(t, options) {
  const page = await site.open(t, { scenario, ...options });
  await runToEnd(page);
  await withStore(page, (store) => store.view.showRun(1));
  await page.locator('kf-view-bar select').selectOption('workload:index');
  return page;
}

const getSelection = (store) => [store.chartData.runNames, store.view.options.scope, store.appearance.language];

const listSvgTexts = (svg) => [...svg.matchAll(/<text [^>]*>([^<]*)/g)].map((match) => match[1]);

const UNTRANSLATED_TERMS = /Keyfall|Redis|CPU|TTL|LRU|[KM]iB|maxmemory|noeviction|(allkeys|volatile)-\w+/g;

const findEnglishTexts = (svg) =>
  listSvgTexts(svg).filter((text) => /[a-z]{3}/i.test(text.replace(UNTRANSLATED_TERMS, '')));

test('the CSV and the SVG follow and name the selected variant and scope', async (t) => {
  const page = await openWithSelection(t);
  const link = await readSharedText(page, 'Link', /^http/);
  await page.getByText('The charts show: pair · Workload index.').waitFor();
  const svg = await readSharedText(page, 'SVG', /^<svg/);
  assert.ok(listSvgTexts(svg).includes('Variant: pair · Scope: Workload index'), svg);
  assert.equal(svg, runKeyfall('run', link, '--format', 'svg'));
  await page.keyboard.press('Escape');

  const parseCsv = (text) =>
    text
      .trim()
      .split('\n')
      .map((line) => line.split(','));
  const [header, ...rows] = parseCsv(runKeyfall('run', link, '--format', 'csv'));
  const expected = [header, ...rows.filter(([variant]) => variant === 'pair')].map((row) =>
    row.filter((_, i) => /^(variant$|time_ms$|workload:index\/)/.test(header[i])),
  );
  assert.equal(rows.length, 2 * 61, 'the command line’s CSV has all runs');
  assert.deepEqual(parseCsv(await exportSamples(page, 'CSV')), expected);
});

test('a link, a tag and an iframe open on the selected variant, scope and language', async (t) => {
  const page = await openWithSelection(t, { locale: 'zh-CN' });
  const link = await readSharedText(page, '链接', /^http/);
  const snippets = [await readSharedText(page, '标签', /<keyfall/), await readSharedText(page, 'iframe', /<iframe/)];
  await page.close();

  const linkedPage = await site.open(t, { url: link });
  await waitForState(linkedPage, 'finished');
  assert.deepEqual(await withStore(linkedPage, getSelection), [['pair'], 'workload:index', 'zh']);
  assert.equal(await linkedPage.evaluate(() => localStorage.getItem('keyfall.language')), null);
  await withStore(linkedPage, (store) => store.appearance.setLanguage('en'));
  await linkedPage.reload();
  await waitForState(linkedPage, 'finished');
  assert.deepEqual(await withStore(linkedPage, getSelection), [['pair'], 'workload:index', 'en']);
  await linkedPage.close();

  const url = await startHost(t, { files: { '/index.html': buildHtmlPage(snippets.join('')) } });
  const hostPage = await site.open(t, { url });
  for (const embed of [hostPage, hostPage.frameLocator('iframe')].map((root) => root.locator('keyfall-playground'))) {
    await embed.scrollIntoViewIfNeeded();
    await waitForEmbedState(embed, 'finished');
    await embed.getByText('pair · 负载 index').waitFor();
  }
});

test('the selection stays valid when its variant is removed, or its scope belongs to one variant', async (t) => {
  const page = await openWithSelection(t);
  await page.locator('kf-view-bar select').selectOption('replica');
  await getButton(page, 'All runs').click();
  await page.locator('kf-chart[data-chart="hits"]').waitFor();
  const finalValues = await withStore(page, async (store) => {
    const readValues = async () => {
      await store.player.waitUntilSettled();
      await store.player.waitUntilIdle();
      return store.chartData.charts.map(({ traces }) => traces.map((trace) => trace?.lines[0].current));
    };
    const before = await readValues();
    store.view.update({ scope: '' });
    return [before, await readValues()];
  });
  assert.deepEqual(...finalValues);

  await withStore(page, (store) => store.view.showRun(1));
  await withStore(page, (store) => store.editor.edit((draft) => draft.variants.pop()));
  assert.match(runKeyfall('run', await readSharedText(page, 'Link', /^http/), '--format', 'svg'), /^<svg/);
});

test('an SVG at 0:00 shows the whole run, and the playhead does not move', async (t) => {
  const page = await site.open(t, { scenario });
  const link = await readSharedText(page, 'Link', /^http/);
  assert.equal(await readSharedText(page, 'SVG', /^<svg/), runKeyfall('run', link, '--format', 'svg'));
  assert.deepEqual(await withStore(page, ({ player }) => [player.state, player.sampledUntil]), ['paused', 0]);
});

test('a Chinese SVG has no English words, and its text neither overlaps nor overflows', async (t) => {
  const chineseScenario = {
    ...scenario,
    title: '很长的标题'.repeat(12),
    server: 'redis-5.0',
    variants: [{ name: '很长的名称'.repeat(4), strategy: 'timers' }],
    view: { variant: 1, charts: ['memory', 'cpu', 'keys'] },
  };
  const page = await site.open(t, { scenario: chineseScenario, locale: 'zh-CN' });
  const svg = await readSharedText(page, 'SVG', /^<svg/);
  assert.deepEqual(findEnglishTexts(svg), []);

  const misplacedTexts = await page.evaluate((svg) => {
    const image = document.body.appendChild(new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement);
    const boxes = [...image.querySelectorAll('text')].map((text) => Object.assign(text.getBBox(), { text }));
    const overlaps = (a, b) => a !== b && a.y === b.y && a.x <= b.x && b.x < a.x + a.width;
    return boxes
      .filter((box) => box.x < 0 || box.x + box.width > 880 || boxes.some((other) => overlaps(box, other)))
      .map(({ text }) => text.textContent);
  }, svg);
  assert.deepEqual(misplacedTexts, []);
});

test('the sizing SVG is translated', async (t) => {
  const cacheScenario = { duration: '5s', workloads: [{ rate: 1000, keys: 2000, zipf: 1 }] };
  const page = await site.open(t, { scenario: cacheScenario, locale: 'zh-CN' });
  await withStore(page, (store) => store.panels.openDialog('sizing'));
  const download = await clickAndDownload(page.locator('kf-sizing').getByRole('button', { name: 'SVG' }));
  assert.deepEqual(findEnglishTexts(readFileSync(await download.path(), 'utf8')), []);
});

test('an embed takes the page’s dark theme, and the dialog keeps a selected theme', async (t) => {
  const page = await site.open(t, { scenario, colorScheme: 'dark' });
  await readSharedText(page, 'Tag', /theme="dark"/);
  const themeMenu = page.getByRole('combobox', { name: 'Theme' });
  await themeMenu.selectOption('light');
  await selectShareFormat(page, 'Link');
  await page.keyboard.press('Escape');
  await page.locator('kf-share').waitFor({ state: 'detached' });
  await readSharedText(page, 'iframe', /theme=light/);
  assert.equal(await themeMenu.inputValue(), 'light');
});

test('on loopback, Share says that others cannot open its URLs, and offers the HTML file', async (t) => {
  const page = await site.open(t, { scenario });
  const warning = page.locator('kf-share').getByRole('note');
  for (const formatLabel of ['Tag', 'iframe', 'Link']) {
    await selectShareFormat(page, formatLabel);
    await warning
      .getByText(`Others cannot open this page’s links, tags or iframes: ${new URL(site.url).host}`)
      .waitFor();
  }
  await warning.getByRole('button').click();
  await page.locator('kf-share button:focus', { hasText: 'Download' }).waitFor();
  assert.equal(await warning.count(), 0);
});

test('an address is classified by who can reach it', () => {
  const hostsByReachability = {
    machine: 'localhost:8080 a.localhost 127.1.2.3 0.0.0.0 [::1] [::] [::ffff:127.0.0.1]',
    network: '10.1.2.3 172.16.0.1 172.31.9.9 192.168.1.2 169.254.1.1 100.64.0.1 [fd00::1] [fe80::1] devbox mac.local',
    internet: 'example.com 172.32.0.1 100.128.0.1 10.example.com localhost.example.com [2001:db8::1]',
  };
  for (const [expected, hosts] of Object.entries(hostsByReachability)) {
    for (const host of hosts.split(' ')) assert.equal(classifyReachability(new URL(`http://${host}/`)), expected, host);
  }
  assert.equal(classifyReachability(new URL('file:///keyfall.html')), 'machine');
});
