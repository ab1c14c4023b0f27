// Comparisons and sizing of a scenario whose events change the compared settings.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import {
  findAccessibilityViolations,
  launchSite,
  runKeyfall,
  runToEnd,
  waitForSyncedUrl,
  withStore,
} from './browser.mjs';

const site = await launchSite();
after(site.close);

const scenario = {
  duration: '10s',
  config: { maxmemory: '2mb', 'maxmemory-policy': 'allkeys-random' },
  workloads: [{ name: 'cart', rate: 1500, keys: 5000, valueSize: 1000 }],
  events: [{ at: '1s', command: 'CONFIG SET maxmemory-policy allkeys-lfu' }],
};

const getButton = (page, name) => page.getByRole('button', { name, exact: true });
const getRows = (page) => page.locator('kf-differences tbody tr');

async function getStatisticsByRun(page) {
  await runToEnd(page);
  const summaries = await withStore(page, (store) => store.runs.callAll('run.summarize', {}));
  return Object.fromEntries(summaries.map(({ name, figures }) => [name, figures]));
}

test('each policy runs under its own name, and the table sorts and marks the best run', async (t) => {
  const page = await site.open(t, { scenario });
  await getButton(page, 'Compare').click();
  await getButton(page, 'All policies').click();
  await page.getByText('An event changes a compared setting').waitFor();
  const statistics = await getStatisticsByRun(page);
  assert.equal(statistics.noeviction.evicted_keys, 0);
  assert.ok(statistics.noeviction.rejected_writes > 0 && statistics.base.evicted_keys > 0);
  await getRows(page).first().getByText('an event sets maxmemory-policy to allkeys-lfu at 0:01').waitFor();
  await getRows(page).getByText(statistics.noeviction.rejected_writes.toLocaleString('en-US')).first().waitFor();

  const heading = page.locator('kf-differences thead th', { hasText: 'hit rate' });
  const getHitRates = async () =>
    (await getRows(page).locator('td:nth-child(2)').allInnerTexts()).map(Number.parseFloat);
  const originalHitRates = await getHitRates();
  for (const [direction, expectedHitRates] of [
    ['descending', originalHitRates.toSorted((a, b) => b - a)],
    ['ascending', originalHitRates.toSorted((a, b) => a - b)],
    [null, originalHitRates],
  ]) {
    await heading.getByRole('button').press('Enter');
    assert.deepEqual([await heading.getAttribute('aria-sort'), await getHitRates()], [direction, expectedHitRates]);
  }
  const bestRows = getRows(page).filter({ has: page.getByRole('img', { name: /^Best: hit rate/ }) });
  assert.deepEqual(
    (await bestRows.locator('td:nth-child(2)').allInnerTexts()).map(Number.parseFloat),
    originalHitRates.filter((hitRate) => hitRate === Math.max(...originalHitRates)),
  );
  assert.deepEqual(await findAccessibilityViolations(page), []);
});

test('a saved variant replays under its event with a label, and an added variant ignores the event', async (t) => {
  const variants = [{ name: 'noeviction', config: { 'maxmemory-policy': 'noeviction' } }];
  const page = await site.open(t, { scenario: { ...scenario, variants } });
  assert.ok((await getStatisticsByRun(page)).noeviction.evicted_keys > 0);
  await getRows(page).getByRole('button', { name: 'noeviction → allkeys-lfu' }).waitFor();
  assert.match(runKeyfall('run', await waitForSyncedUrl(page)), /noeviction → allkeys-lfu/);

  await getButton(page, 'Compare').click();
  await page.getByLabel('Ignore events that override it').check();
  await getRows(page).getByRole('button', { name: 'noeviction', exact: true }).waitFor();
  await page.locator('kf-compare [name="value"]').selectOption('volatile-lru');
  await getButton(page.locator('kf-compare'), 'Add').click();
  await getRows(page).nth(2).waitFor();
  const statistics = await getStatisticsByRun(page);
  assert.deepEqual(
    [statistics.noeviction.evicted_keys, statistics['maxmemory-policy volatile-lru'].evicted_keys],
    [0, 0],
  );
});

test('a run name that describes a setting is reset when that setting is edited', async (t) => {
  const variants = [{ name: 'hz 100', config: { hz: '100' } }];
  const page = await site.open(t, { scenario: { ...scenario, name: 'hz 10', variants } });
  await withStore(page, (store) => store.editor.edit((draft) => Object.assign(draft.config, { hz: '50' })));
  assert.deepEqual(await withStore(page, (store) => store.current.loaded.runNames), ['base', 'hz 100']);
});

test('applying a sizing recommendation reproduces its trial, and undo restores the event', async (t) => {
  const events = [{ at: '1s', command: 'CONFIG SET maxmemory 1200kb hz 20' }];
  const page = await site.open(t, { scenario: { ...scenario, events } });
  await getButton(page, 'Size it').click();
  const dialog = page.locator('kf-sizing');
  await dialog.getByText('Options').click();
  await dialog.locator('[name="warmUp"]').fill('0');
  await dialog.locator('[name="seeds"]').fill('1');
  await dialog.locator('[name="sizes"]').fill('4mb');
  await dialog.locator('[name="hitRate"]').fill('60');
  await getButton(dialog, 'Search').click();
  await dialog.getByText('The trials omit the events that set maxmemory,').waitFor();
  await dialog.getByRole('button', { name: 'Run with these' }).waitFor();
  const [, expectedPercent] = (await dialog.locator('.summary').innerText()).match(/hit rate was ([\d.]+)/);
  await dialog.getByRole('button', { name: 'Run with these' }).click();
  await page.getByText('Removed the events that set maxmemory.').waitFor();
  assert.equal((100 * (await getStatisticsByRun(page)).base.hit_rate).toFixed(2), expectedPercent);
  const getEvents = () => withStore(page, (store) => store.current.scenario.events);
  assert.deepEqual(await getEvents(), [{ at: '1s', command: 'CONFIG SET hz 20' }]);
  await withStore(page, (store) => store.editor.undo());
  assert.deepEqual(await getEvents(), events);
});
