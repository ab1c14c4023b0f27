// The header, the keyboard and the phone layout.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launchSite, runConsoleCommand, waitForSyncedUrl, withStore } from './browser.mjs';

const site = await launchSite();
after(site.close);

const scenario = { version: 1, title: 'Mine', seed: 1, duration: '10s', workloads: [{ rate: 100 }] };
const openOnPhone = (t, width, height, options) =>
  site.open(t, { scenario, viewport: { width, height }, hasTouch: true, isMobile: true, ...options });

const waitForCondition = async (locator, predicate) =>
  locator.page().waitForFunction(predicate, await locator.elementHandle());

const waitForFocus = (locator) => waitForCondition(locator, (element) => element.matches(':focus'));

/** Waits until the top and bottom edges of the element are in the viewport, and no other element covers them. */
const waitUntilUncovered = (locator) =>
  waitForCondition(locator, (element) => {
    const { x, width, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) =>
      element.contains(element.getRootNode().elementFromPoint(x + width / 2, y)),
    );
  });

const getPresetLabel = (page) =>
  page.locator('kf-header .presets').evaluate((select) => select.selectedOptions[0].label);

test('New scenario loads a custom scenario, and Undo restores the earlier one at its playhead', async (t) => {
  const page = await site.open(t, { scenario });
  await withStore(page, ({ player }) => player.seek(4000));
  await page.getByRole('button', { name: 'New scenario' }).click();
  await page.locator('kf-about').getByText('Custom scenario').waitFor();
  assert.equal(await getPresetLabel(page), 'Custom scenario');
  await page.getByRole('button', { name: 'Undo' }).click();
  await page.locator('kf-about').getByText('Mine').waitFor();
  assert.equal(await withStore(page, ({ player }) => player.playhead), 4000);
});

test('an edited preset is a custom scenario, also after a reload', async (t) => {
  const page = await site.open(t, { scenario: 'shop' });
  await withStore(page, ({ editor }) => editor.setConfig('hz', '20'));
  await waitForSyncedUrl(page);
  assert.equal(await getPresetLabel(page), 'Custom scenario');
  await page.reload();
  await page.locator('kf-about').getByText('Custom scenario').waitFor();
  assert.equal(await getPresetLabel(page), 'Custom scenario');
});

test('Escape closes each panel and dialog, topmost first, and returns focus to its button', async (t) => {
  const page = await site.open(t, { scenario });
  const content = page.locator('kf-dialog .content, kf-app .side > .panel');
  for (const button of await page.locator('kf-header nav button').all()) {
    await button.press('Enter');
    await content.locator('button, select, summary, textarea').filter({ visible: true }).first().press('Escape');
    await content.waitFor({ state: 'detached' });
    await waitForFocus(button);
  }
  const compare = page.locator('kf-header').getByRole('button', { name: 'Compare' });
  await compare.click();
  await page.getByLabel('Redis command').press('Escape');
  await page.keyboard.press('?');
  await page.locator('kf-shortcut-list').waitFor();
  await page.keyboard.press('Escape');
  await page.locator('kf-shortcut-list').waitFor({ state: 'detached' });
  assert.equal(await compare.getAttribute('aria-expanded'), 'true');
  await page.keyboard.press('Escape');
  await waitForFocus(compare);
});

test("at 390×720 a lesson's question and lead chart are visible together, and the sheet folds", async (t) => {
  const page = await openOnPhone(t, 390, 720);
  await page.getByRole('button', { name: 'Lessons' }).click();
  await page.locator('kf-lessons li button').nth(3).click();
  const question = page.locator('#question');
  const waitForLesson = async () => {
    await waitUntilUncovered(question);
    await withStore(page, ({ player }) => player.waitUntilSettled());
    await waitUntilUncovered(page.locator('kf-chart figure').first());
  };
  await waitForLesson();
  await waitForSyncedUrl(page);
  await page.reload();
  await waitForLesson();

  await page.locator('kf-app .handle').click();
  await question.waitFor({ state: 'hidden' });
  assert.ok((await page.locator('kf-app .side').boundingBox()).height < 50);
  await page.locator('kf-app .handle').click();
  await waitForLesson();
});

test('at 320×640 the console input stays on screen', async (t) => {
  const page = await openOnPhone(t, 320, 640);
  const input = page.getByLabel('Redis command');
  await waitUntilUncovered(input);
  await runConsoleCommand(page, 'INFO');
  await waitUntilUncovered(input);
  await page.locator('kf-app .handle').click();
  await waitUntilUncovered(input);
});

for (const locale of ['en', 'zh-CN']) {
  test(`at 320 px in ${locale}, no panel or dialog scrolls horizontally`, async (t) => {
    const page = await openOnPhone(t, 320, 640, { locale, scenario: { ...scenario, variants: [{ ttl: '1s' }] } });
    const scrollers = page.locator('html, kf-header, kf-app .side, kf-dialog .content');
    const ids = await page
      .locator('kf-app')
      .evaluate(({ panels }) =>
        panels.filter(({ id, label }) => label && id !== 'trace').map(({ id, position }) => [id, position]),
      );
    for (const [id, position] of ids) {
      await withStore(
        page,
        ({ panels }, [id, position]) => (position === 'side' ? panels.openSidePanel(id) : panels.openDialog(id)),
        [id, position],
      );
      await page
        .locator('kf-dialog .content, kf-app .side > .panel')
        .locator('p, button, summary')
        .filter({ visible: true })
        .first()
        .waitFor();
      const widths = await scrollers.evaluateAll((elements) =>
        elements.map((element) => element.scrollWidth - element.clientWidth),
      );
      assert.equal(Math.max(...widths), 0, `${id}: ${widths}`);
      await withStore(page, ({ panels }) => panels.close());
    }
  });
}
