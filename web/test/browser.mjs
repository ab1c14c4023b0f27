// Drives the built page in the Chromium on PATH, served by the built binary.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

export const binary = fileURLToPath(new URL('../../bin/keyfall', import.meta.url));

/** Returns the absolute path of the first of `names` that is on PATH. */
export function findProgram(...names) {
  const script = 'for name; do command -v "$name" && exit; done; echo "none of these is on PATH: $*" >&2; exit 1';
  return execFileSync('sh', ['-c', script, 'sh', ...names], { encoding: 'utf8' }).trim();
}

/** Runs the keyfall binary with `args` and returns its standard output. */
export const runKeyfall = (...args) =>
  execFileSync(binary, args, { encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });

/** Starts `keyfall serve` on a free port. */
export async function startServer() {
  const server = spawn(binary, ['serve', '--addr', '127.0.0.1:0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = await once(createInterface(server.stdout), 'line');
  return { url: line.match(/http\S+/)[0], close: () => server.kill() };
}

/**
 * Starts a server and a browser, for one test file:
 *
 *     const site = await launchSite();
 *     after(site.close);
 *     test('...', async (t) => { const page = await site.open(t); ... });
 */
export async function launchSite() {
  const server = await startServer();
  const browser = await chromium.launch({
    executablePath: findProgram('chromium', 'chromium-browser', 'google-chrome'),
  });

  /**
   * Opens a tab that closes with the test, and fails the test if it logged an error.
   * Options are `url`, a `scenario` (a preset's name or a document) to load paused, and Playwright's for a context.
   */
  async function open(t, { url = server.url, scenario, ...options } = {}) {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, locale: 'en-GB', ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    const errors = [];
    page.on('console', (entry) => entry.type() === 'error' && errors.push(entry.text()));
    page.on('pageerror', (error) => errors.push(error.stack));
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, [], 'the page logged errors');
    });
    await page.goto(url);
    if (scenario) await loadScenario(page, scenario);
    return page;
  }

  async function close() {
    await browser.close();
    server.close();
  }

  return { url: server.url, browser, open, close };
}

/** Evaluates `action(store, argument)` in the page, with the store of `<kf-app>`. */
export const withStore = (page, action, argument) =>
  page
    .locator('kf-app')
    .evaluateHandle((app) => app.store)
    .then((store) => store.evaluate(action, argument));

/** Waits until the player is in `state` and no seek is pending. */
export async function waitForState(page, state) {
  await page.locator(`kf-app[data-state="${state}"]`).waitFor();
  await withStore(page, (store) => store.player.waitUntilSettled());
}

export async function loadScenario(page, scenario) {
  await page.locator('kf-chart').first().waitFor();
  const source = typeof scenario === 'string' ? { preset: scenario } : { scenario };
  const errorText = await withStore(
    page,
    async (store, source) => {
      return (await store.editor.load(source, { autoplay: false }))
        ? undefined
        : store.appearance.translator.formatMessage(store.notices.current.content);
    },
    source,
  );
  assert.equal(errorText, undefined);
  await withStore(page, (store) => store.player.waitUntilSettled());
}

export async function runToEnd(page) {
  await withStore(page, (store) => store.player.seek(store.player.duration));
  await waitForState(page, 'finished');
}

/** Returns the axe violations whose impact is serious or critical. */
export async function findAccessibilityViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'] }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.target.flat().join(' > ')}: ${node.failureSummary}`),
    );
}

/** Submits `line` in the console and returns the reply. */
export async function runConsoleCommand(page, line) {
  await page.getByLabel('Redis command').fill(line);
  await page.keyboard.press('Enter');
  return page.locator('kf-console .entry').last().locator('pre', { hasNotText: '…' }).innerText();
}

/** Returns the file that the Export dialog saves for a format such as "CSV". */
export async function exportSamples(page, format) {
  await page.getByRole('button', { name: 'Metrics and export', exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.locator('kf-export').getByRole('button', { name: format }).click(),
  ]);
  return readFile(await download.path(), 'utf8');
}

/** Waits until the URL fragment encodes the current scenario, and returns the URL. */
export async function waitForSyncedUrl(page) {
  const { fragment } = await withStore(page, (store) => store.editor.serialize());
  await page.waitForURL((url) => url.hash === `#${fragment}`);
  return page.url();
}
