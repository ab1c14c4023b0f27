// Replays a file through the page's import dialog in Chromium, and prints {"requests", "seconds"}.
// After `make build`: node scripts/bench/replay.ts FILE [SETTING=VALUE...]

import { launchSite, waitForState } from '../../web/test/browser.mjs';
import { evaluateWithStore } from './store.ts';

const [file, ...settings] = process.argv.slice(2);
const config = Object.fromEntries(settings.map((setting) => setting.split('=')));
const site = await launchSite();
try {
  const options: object = { scenario: { version: 1, seed: 1, config } };
  const page = await site.open({ after() {} }, options);
  page.setDefaultTimeout(0);
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  // The time runs from the user's last action until the charts are complete, so it includes validating the file.
  await evaluateWithStore(page, (store) => {
    store.addEventListener('change', () => {
      if (store.current.driver) performance.mark(store.player.state);
    });
  });
  const markStart = () => page.evaluate(() => void performance.mark('start'));
  await markStart();
  await page.locator('kf-import [type="file"]').setInputFiles(file);
  const startButton = page.getByRole('button', { name: 'Start the replay' });
  await startButton.or(page.locator('kf-replay')).waitFor();
  if (await startButton.isVisible()) {
    await markStart();
    await startButton.click();
  }
  await page.locator('kf-replay').waitFor();
  await waitForState(page, 'finished');
  const result = await evaluateWithStore(page, async (store) => {
    const start = performance.getEntriesByName('start').at(-1)?.startTime ?? Number.NaN;
    const end = performance.getEntriesByName('finished')[0].startTime;
    const response = await store.runs.callSelected('run.summarize', {});
    const summary = response?.result;
    if (!summary) throw new Error('run.summarize returned no result after the replay finished');
    return { requests: summary.figures.requests, seconds: (end - start) / 1000 };
  });
  console.log(JSON.stringify(result));
} finally {
  await site.close();
}
