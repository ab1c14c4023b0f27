// Helpers for the tests of the Share and Export dialogs.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const getButton = (page, name) => page.getByRole('button', { name, exact: true });

/** Returns a directory that is removed when the test ends. */
export function createTemporaryDirectory(t) {
  const directory = mkdtempSync(join(tmpdir(), 'keyfall-'));
  t.after(() => rmSync(directory, { recursive: true }));
  return directory;
}

/** Opens the Share dialog, unless it is open, and selects the format whose label is `formatLabel`. */
export async function selectShareFormat(page, formatLabel) {
  await page.locator('kf-app').evaluate(({ store }) => store.panels.dialog || store.panels.openDialog('share'));
  await getButton(page.locator('kf-share'), formatLabel).click();
}

/** Returns the text of a format of the Share dialog, once it matches `pattern`. */
export async function readSharedText(page, formatLabel, pattern) {
  await selectShareFormat(page, formatLabel);
  const textBox = await page.getByRole('textbox', { name: formatLabel, exact: true }).elementHandle();
  await page.waitForFunction(([element, pattern]) => pattern.test(element.value), [textBox, pattern]);
  return textBox.inputValue();
}

/** Clicks `button` and returns the download that it starts. */
export async function clickAndDownload(button) {
  const [download] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  return download;
}
