import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { findProgram, runKeyfall, startServer } from './browser.mjs';
import { buildHtmlPage, readDocCodeBlocks, startHost } from './host.mjs';

const server = await startServer();
after(server.close);
const browser = await puppeteer.launch({
  browser: 'firefox',
  executablePath: findProgram('firefox-esr', 'firefox'),
  timeout: 120_000,
});
after(() => browser.close());

const [, , resizeScript, panelsExample] = await readDocCodeBlocks('embedding.md', 'html');
const script = `<script type="module" src="${server.url}keyfall.js"></script>`;

/** Opens a tab that closes with the test, and fails the test if it logged an error. */
async function openPage(t, url, viewport = { width: 1440, height: 900 }) {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (entry) => entry.type() === 'error' && errors.push(entry.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, [], 'the page logged errors');
  });
  await page.setViewport(viewport);
  await page.goto(url);
  return page;
}

async function openHostPage(t, body, headers) {
  const files = { '/index.html': buildHtmlPage(body) };
  return openPage(t, await startHost(t, { files, headers }), { width: 900, height: 2400 });
}

/** Returns a locator for an element that matches `selector` inside an embed and contains `text`. */
const locate = (root, selector, text = '') =>
  root.locator(`keyfall-playground >>> ${selector}${text && `::-p-text(${JSON.stringify(text)})`}`);

test('in Firefox the page plays, draws, and ends with the same key count as the command line', async (t) => {
  const page = await openPage(t, server.url);
  await page.waitForSelector('kf-app[data-state="running"] >>> kf-chart >>> canvas');
  await page.keyboard.press('e');
  const app = await page.waitForSelector('kf-app[data-state="finished"]');

  const canvas = await page.$('kf-app >>> kf-chart >>> canvas');
  const opacity = await canvas.evaluate(
    (c) => c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data[3],
  );
  assert.equal(opacity, 255, 'the memory chart is blank');
  const reply = await app.evaluate(async ({ store }) => (await store.commands.execute('DBSIZE')).text);
  const rows = runKeyfall('run', 'shop', '--format', 'csv')
    .trim()
    .split('\n')
    .map((row) => row.split(','));
  assert.equal(reply, `(integer) ${rows.at(-1)[rows[0].indexOf('keys')]}`);
});

test('in Firefox the documented commands and panels run, under the documented policy', async (t) => {
  const [, policy] = await readDocCodeBlocks('embedding.md', 'text');
  // Firefox applies the policy to its own request for the favicon.
  const header = `${policy.replaceAll('https://keyfall.example', new URL(server.url).origin).trim()}; img-src 'self'`;
  const page = await openHostPage(t, script + panelsExample, { 'Content-Security-Policy': header });
  for (const line of ['SET cart socks', 'GET cart', 'EXPIRE cart 1', 'SIM ADVANCE 1001ms']) {
    await locate(page, 'button[aria-current="step"]', line).click();
  }
  await locate(page, 'kf-console >>> pre', 'socks').wait();
  await locate(page, 'kf-map >>> .legend li:last-child b', '1').wait();
  await locate(page, 'kf-cycle >>> button', 'Next cycle').click();
  await locate(page, 'kf-cycle >>> li span', '1 dead').wait();
  await locate(page, 'kf-console >>> input').click();
  await page.keyboard.type('INFO stats\n');
  await locate(page, 'kf-console >>> pre', 'expired_keys:1').wait();
  await locate(page, 'button', 'Reset').click();
  await locate(page, 'button[aria-current="step"]', 'SET cart socks').wait();
});

test('in Firefox a lesson, a control, and the eviction and compare panels work', async (t) => {
  const tag = '<keyfall-playground lesson="sampled-lru" knobs="hz" panels="eviction compare" speed="max">';
  const page = await openHostPage(t, `${script}${tag}</keyfall-playground>`);
  await locate(page, 'kf-lesson >>> .choices button').click();
  await locate(page, 'kf-lesson >>> kf-control').wait();
  await locate(page, '.controls >>> kf-control >>> input').wait();
  await locate(page, 'kf-differences >>> th span', 'allkeys-random').wait();
  await locate(page, 'kf-eviction >>> li').wait();
  await locate(page, 'kf-chart >>> canvas').wait();
});

test('in Firefox the documented script gives an iframe the height of its content', async (t) => {
  const iframe = `<iframe width="320" frameborder="0" src="${server.url}embed.html?commands=PING"></iframe>`;
  const page = await openHostPage(t, resizeScript + iframe);
  const frame = await (await page.$('iframe')).contentFrame();
  await locate(frame, 'kf-console >>> input').wait();
  await frame.waitForFunction(() => innerHeight > 300 && Math.abs(innerHeight - document.body.offsetHeight) <= 2);
});
