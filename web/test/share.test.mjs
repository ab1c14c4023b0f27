import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { findAccessibilityViolations, launchSite, runKeyfall, waitForState, withStore } from './browser.mjs';
import { buildHtmlPage, startHost, waitForEmbedPlayback, waitForEmbedState } from './host.mjs';

const site = await launchSite();
after(site.close);

const title = '"><img src=x onerror=alert(1)></script>{{ 7*7 }} [a](b) & 袜子';
const scenario = {
  title,
  duration: '10m',
  workloads: [{ name: 'code', pattern: 'insert', rate: 50, ttl: '5s' }],
  variants: [{ name: '<b>hz 1</b>', config: { hz: 1 } }],
};

/** Opens the dialog on a run paused at 0:30, and returns the page and helper functions. */
async function openShareDialog(t, permissions = ['clipboard-read', 'clipboard-write']) {
  const page = await site.open(t, { scenario, permissions });
  await withStore(page, (store) => store.player.seek(30_000));
  await waitForState(page, 'paused');
  const getButton = (name) => page.getByRole('button', { name, exact: true });
  await getButton('Share').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Dismiss' }).waitFor();
  const readClipboard = () => page.evaluate(() => navigator.clipboard.readText());
  async function copySnippet() {
    await withStore(page, (store) => store.notices.clear());
    await getButton('Copy').click();
    await page.getByRole('dialog').getByText('opied.').waitFor();
    return readClipboard();
  }
  return { page, getButton, readClipboard, copySnippet };
}

async function openSnippet(t, snippet) {
  return site.open(t, { url: await startHost(t, { files: { '/index.html': buildHtmlPage(snippet) } }) });
}

test('Share copies the link and confirms it, and the link opens at the same time', async (t) => {
  const { page, readClipboard } = await openShareDialog(t);
  await page.getByRole('dialog').getByText('Link copied.').waitFor();
  const link = await readClipboard();
  assert.match(link, /^http:\/\/[\d.:]+\/\?lang=en#[\w-]{100,480}$/);
  assert.deepEqual(await findAccessibilityViolations(page), []);

  const otherPage = await site.open(t, { url: link });
  await waitForState(otherPage, 'paused');
  const getState = (tab) =>
    withStore(tab, (store) => [store.current.scenario, store.player.now, store.player.speed, store.runs.list.length]);
  assert.deepEqual(await getState(otherPage), await getState(page));
  assert.equal(await otherPage.title(), `${title} · Keyfall`);
});

test('without clipboard permission, the link is selected and the dialog shows instructions', async (t) => {
  const { page } = await openShareDialog(t, []);
  await page.getByRole('dialog').getByText('press Ctrl+C').waitFor();
  const getSelectedText = (area) => area.value.slice(area.selectionStart, area.selectionEnd);
  assert.match(await page.getByRole('textbox', { name: 'Link' }).evaluate(getSelectedText), /^http.*#k1-/);
});

test('the tag and the iframe have previews, and run with the selected options on another site', async (t) => {
  const { page, getButton, copySnippet } = await openShareDialog(t);
  await getButton('Tag').click();
  await page.getByRole('checkbox', { name: 'Open paused at 0:30' }).uncheck();
  await page.getByRole('checkbox', { name: 'evicted_keys' }).uncheck();
  await page.getByRole('textbox', { name: 'Controls' }).fill('hz ttl');
  await page.getByRole('combobox', { name: 'Theme' }).selectOption('dark');
  await page.keyboard.press('Tab');
  await waitForEmbedPlayback(page.locator('keyfall-playground'));
  const tag = await copySnippet();
  await getButton('iframe').click();
  await waitForEmbedPlayback(page.frameLocator('iframe').locator('keyfall-playground'));
  const iframe = await copySnippet();
  await page.close();

  assert.doesNotMatch(tag + iframe, /<img|\{\{|\]\(/);
  const otherPage = await openSnippet(t, tag + iframe);
  assert.equal(await otherPage.locator('keyfall-playground > a').textContent(), title);
  assert.equal(await otherPage.locator('iframe').getAttribute('title'), title);
  for (const embed of [otherPage, otherPage.frameLocator('iframe')].map((root) => root.locator('keyfall-playground'))) {
    await embed.scrollIntoViewIfNeeded();
    await waitForEmbedState(embed, 'running');
    await embed.locator('[data-theme="dark"]').getByRole('slider', { name: 'hz' }).waitFor();
    assert.equal(await embed.locator('header p').textContent(), title);
    assert.equal(await embed.locator('kf-chart').count(), 2);
  }
});

test('the SVG previews and keeps names as text, and the scenario file runs on the command line', async (t) => {
  const { page, getButton, copySnippet } = await openShareDialog(t);
  await getButton('SVG').click();
  await page.getByRole('img', { name: 'Preview' }).evaluate((image) => image.decode());
  const svgText = await page.evaluate(
    (svg) => new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement.textContent,
    await copySnippet(),
  );
  assert.ok(svgText.includes(title) && svgText.includes('<b>hz 1</b>'), svgText);

  await getButton('Scenario file').click();
  const [download] = await Promise.all([page.waitForEvent('download'), getButton('Download').click()]);
  const path = await download.path();
  assert.equal(JSON.parse(readFileSync(path, 'utf8')).title, title);
  assert.match(runKeyfall('run', path, '--format', 'csv'), /<b>hz 1<\/b>/);
});
