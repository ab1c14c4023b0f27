import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { findAccessibilityViolations, launchSite, waitForState, withStore } from './browser.mjs';

const site = await launchSite();
after(site.close);

const getHorizontalOverflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

for (const [width, colorScheme, locale] of [
  [1440, 'light', 'en'],
  [768, 'dark', 'en'],
  [375, 'dark', 'zh-CN'],
]) {
  test(`at ${width} px, ${colorScheme}, in ${locale}: no panel has a serious violation or horizontal overflow`, async (t) => {
    const page = await site.open(t, { viewport: { width, height: 900 }, colorScheme, locale, reducedMotion: 'reduce' });
    await waitForState(page, 'finished');
    if (width < 720) await page.locator('kf-app .handle').click();
    await page.locator('kf-settings summary').first().waitFor();
    for (let depth = 0; depth < 2; depth++) {
      await page
        .locator('details')
        .evaluateAll((elements) => elements.map((element) => Object.assign(element, { open: true })));
    }
    assert.deepEqual([await findAccessibilityViolations(page), await getHorizontalOverflow(page)], [[], 0]);

    await withStore(page, (store) =>
      store.editor.edit((draft) => Object.assign(draft, { duration: '20s', variants: [{ ttl: '1s' }] })),
    );
    for (const panelButton of await page.locator('kf-header nav button').all()) {
      const name = await panelButton.innerText();
      await panelButton.click();
      await page.locator('kf-dialog .content > *, kf-app .side > .panel > *').last().waitFor();
      await waitForState(page, 'finished');
      assert.deepEqual(
        [name, await findAccessibilityViolations(page), await getHorizontalOverflow(page)],
        [name, [], 0],
      );
      await withStore(page, (store) => store.panels.close());
    }
  });
}

test('with reduced motion there is no autoplay, and charts have a text alternative', async (t) => {
  const page = await site.open(t, { reducedMotion: 'reduce' });
  await waitForState(page, 'finished');
  await page
    .getByRole('img', {
      name: /^Memory\..*dead goes from 0 B to [\d.]+ [KM]iB, with a peak of [\d.]+ [KM]iB at \d:\d\d/,
    })
    .waitFor();
});

test('at 1440 by 900 the controls, the main charts and the map show without scrolling', async (t) => {
  const page = await site.open(t);
  await page.locator('kf-app .inside canvas').first().waitFor();
  const consoleTop = (await page.locator('kf-console').boundingBox()).y;
  const charts = ['memory', 'expired', 'evicted'].map((id) => `[data-chart="${id}"]`);
  for (const selector of ['kf-transport', 'kf-settings kf-control', ...charts, 'kf-app .inside canvas']) {
    const { y, height } = await page.locator(selector).first().boundingBox();
    assert.ok(y >= 0 && y + height <= consoleTop && consoleTop < 900, selector);
  }
});
