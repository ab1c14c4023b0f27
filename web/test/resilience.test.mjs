import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import {
  exportSamples,
  launchSite,
  runKeyfall,
  runToEnd,
  waitForState,
  waitForSyncedUrl,
  withStore,
} from './browser.mjs';

const site = await launchSite();
after(site.close);

const scenario = {
  duration: '1m',
  config: { maxmemory: '2mb', 'maxmemory-policy': 'allkeys-lru' },
  workloads: [{ rate: 2000, zipf: 0.8, ttl: '5s' }],
};

const getButton = (page, name) => page.getByRole('button', { name, exact: true });

test('a worker crash shows an error, and play resumes the same scenario', async (t) => {
  const page = await site.open(t, { scenario });
  await withStore(page, (store) => store.player.seek(20_000));
  await withStore(page, (store) => store.commands.sendCommand('CONFIG', 'SET', 'hz', '50'));
  await waitForState(page, 'paused');
  const url = await waitForSyncedUrl(page);
  await page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error('out of memory'))));
  await page
    .getByRole('alert')
    .filter({ hasText: /engine stopped.*out of memory.*scenario is kept/s })
    .waitFor();
  assert.equal(page.url(), url);

  await getButton(page, 'Play').click();
  await waitForState(page, 'running');
  assert.ok((await withStore(page, (store) => store.player.now)) >= 20_000);
  assert.equal(await page.getByRole('alert').filter({ hasText: 'engine stopped' }).count(), 0);
  await runToEnd(page);
  assert.equal(await exportSamples(page, 'CSV'), runKeyfall('run', url, '--format', 'csv'));
});

test('a 30-day run can be paused during a seek', async (t) => {
  const page = await site.open(t, { scenario: { ...scenario, duration: '30d', workloads: [{ rate: 100_000 }] } });
  await page.keyboard.press('e');
  await getButton(page, 'Pause').click();
  await waitForState(page, 'paused');
  assert.ok(await withStore(page, (store) => store.player.now > 0 && store.player.now < store.player.duration));
});

test('an unresponsive worker is replaced', async (t) => {
  const page = await site.open(t, { scenario });
  await getButton(page, 'Play').click();
  const [blockedWorker] = page.workers();
  await blockedWorker.evaluate(
    () =>
      void setTimeout(() => {
        for (;;);
      }),
  );
  await Promise.all([blockedWorker.waitForEvent('close'), getButton(page, 'Pause').click()]);
  await runToEnd(page);
});

test('a random sequence of actions ends in the run that the link describes', async (t) => {
  const page = await site.open(t, { scenario });
  await withStore(page, async (store) => {
    let seed = 7;
    const randomInt = (limit) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    const actions = [
      () => store.player.toggle(),
      () => store.player.restart(),
      () => store.player.seek(randomInt(60_000)),
      () => store.player.seek(randomInt(60_000)),
      () => store.player.stepCycle(),
      () => store.player.setSpeed([1, 60, -1][randomInt(3)]),
      () => store.player.isMidRun && store.commands.sendCommand('CONFIG', 'SET', 'hz', String(1 + randomInt(50))),
      () => store.editor.setConfig('hz', String(1 + randomInt(50))),
      () => store.commands.execute(['SIM EVICT', 'NOSUCH', 'GET a'][randomInt(3)]),
      () =>
        store.editor.edit((draft) =>
          Object.assign(draft, { variants: [{ ttl: '1s' }, { ttl: '2s' }].slice(randomInt(3)) }),
        ),
      () => store.view.showRun([undefined, 0][randomInt(2)]),
      () => store.view.update({ totals: randomInt(2) === 0 }),
      () => store.editor.undo(),
      () => store.editor.redo(),
    ];
    const pendingActions = [];
    for (let i = 0; i < 300; i++) {
      pendingActions.push(actions[randomInt(actions.length)]());
      if (randomInt(2)) await new Promise((resolve) => setTimeout(resolve, randomInt(20)));
    }
    await Promise.all(pendingActions);
  });
  await runToEnd(page);
  assert.equal(await withStore(page, (store) => store.notices.current), undefined);
  // The page's CSV has only the selected run, and the command line's has all runs.
  await withStore(page, (store) => store.view.showRun());
  assert.equal(await exportSamples(page, 'CSV'), runKeyfall('run', await waitForSyncedUrl(page), '--format', 'csv'));
});
