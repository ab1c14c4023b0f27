// Events on the timeline, stepping, and clicks on a chart.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { findAccessibilityViolations, launchSite, runConsoleCommand, waitForState, withStore } from './browser.mjs';
import { buildHtmlPage, startHost } from './host.mjs';

const site = await launchSite();
after(site.close);

const scenario = { duration: '1m', config: { maxmemory: '8mb' }, workloads: [{ name: 'cart', rate: 20, ttl: '5s' }] };

const getButton = (parent, name) => parent.getByRole('button', { name, exact: true });
const getField = (page, name) => page.locator(`kf-event-form [name="${name}"]`);
const getEvents = (page) =>
  withStore(page, async (store) => {
    await store.player.waitUntilSettled();
    return store.current.scenario.events ?? [];
  });
const getSettledTime = (page) => withStore(page, ({ player }) => player.waitUntilSettled().then(() => player.now));
const waitForDialogToClose = (page) => page.locator('kf-event-dialog').waitFor({ state: 'detached' });

test('an event is added, edited and removed with the keyboard, and undo restores it', async (t) => {
  const page = await site.open(t, { scenario });
  await withStore(page, (store) => store.player.seek(20_000));
  await getButton(page, 'Add event here').press('Enter');
  await getField(page, 'path').selectOption('config.maxmemory-policy');
  await getField(page, 'value').selectOption('allkeys-lfu');
  assert.deepEqual(await findAccessibilityViolations(page), []);
  await getField(page, 'at').press('Enter');
  await waitForDialogToClose(page);
  assert.deepEqual(await getEvents(page), [{ at: '20s', command: 'CONFIG SET maxmemory-policy allkeys-lfu' }]);

  const marker = page.locator('kf-event-markers button');
  await marker.press('Enter');
  await getField(page, 'path').selectOption('workloads.0.ttl');
  await getField(page, 'value').fill('7');
  await getField(page, 'at').fill('0:30');
  await getField(page, 'every').fill('10s');
  await page.keyboard.press('Enter');
  const alert = page.locator('kf-event-form').getByRole('alert');
  await alert.filter({ hasText: 'invalid duration "7"' }).waitFor();
  assert.equal((await getEvents(page))[0].at, '20s');
  await page.keyboard.press('End');
  await page.keyboard.type('s');
  await alert.waitFor({ state: 'detached' });
  await page.keyboard.press('Enter');
  await waitForDialogToClose(page);
  const expectedEvents = [{ at: '30s', every: '10s', command: 'SIM WORKLOAD cart ttl 7s' }];
  assert.deepEqual(await getEvents(page), expectedEvents);

  await page.keyboard.press('Enter'); // focus has returned to the marker
  await getButton(page.locator('kf-event-form'), 'Remove').press('Enter');
  await page.locator('kf-transport .add-event:focus').waitFor();
  assert.deepEqual(await getEvents(page), []);
  await page.keyboard.press('Control+z');
  assert.deepEqual(await getEvents(page), expectedEvents);
});

test('adding an event during playback uses the time of the click, and playback resumes', async (t) => {
  const page = await site.open(t, { scenario: { ...scenario, duration: '1h', view: { speed: 1 } } });
  await getButton(page, 'Play').click();
  await getButton(page, 'Add event here').click();
  await waitForState(page, 'paused');
  await getButton(page, 'Run a command').click();
  await getField(page, 'command').fill('SET greeting hello');
  await page.keyboard.press('Enter');
  await waitForState(page, 'running');
  assert.equal(await runConsoleCommand(page, 'GET greeting'), '"hello"');
});

test('adjacent events, variant events and events after the end are reachable by touch', async (t) => {
  const events = ['10s', '10s', '10.2s', '5m'].map((at, i) => ({ at, command: `SET key ${i}` }));
  const variants = [{ name: 'flushed', events: [{ at: '40s', command: 'FLUSHALL' }] }];
  const page = await site.open(t, {
    scenario: { ...scenario, events, variants },
    viewport: { width: 390, height: 720 },
    hasTouch: true,
  });
  const dialog = page.locator('kf-event-dialog');
  await getButton(page, 'Edit 3 events from 0:10').tap();
  await getButton(dialog, 'Remove SET key 0').tap();
  await getButton(dialog, 'Remove SET key 0').waitFor({ state: 'detached' });
  await getButton(dialog, 'Edit event SET key 2').tap();
  await getField(page, 'command').fill('SET key edited');
  await getButton(dialog, 'Save').tap();
  await waitForDialogToClose(page);
  await getButton(page, 'Edit event at 5:00: SET key 3').tap();
  await getButton(dialog, 'Remove').tap();
  await waitForDialogToClose(page);
  assert.deepEqual(await getEvents(page), [events[1], { at: '10.2s', command: 'SET key edited' }]);

  await getButton(page, 'Edit event at 0:40: FLUSHALL').tap();
  await getField(page, 'at').fill('45s');
  await getButton(dialog, 'Save').tap();
  await waitForDialogToClose(page);
  assert.equal(await withStore(page, (store) => store.current.scenario.variants[0].events[0].at), '45s');
});

test('five quick steps advance five cycles, and a seek cancels the queued ones', async (t) => {
  const page = await site.open(t, { scenario });
  for (let i = 0; i < 5; i++) await withStore(page, (store) => store.player.stepCycle());
  const expectedTime = await getSettledTime(page);
  assert.ok(expectedTime >= 400, `five cycles end at ${expectedTime} ms`);
  await withStore(page, (store) => store.player.seek(0));
  await getButton(page.locator('kf-transport'), 'Step cycle').evaluate((button) => {
    for (let i = 0; i < 5; i++) button.click();
  });
  assert.equal(await getSettledTime(page), expectedTime);
  await withStore(page, ({ player }) => {
    for (let i = 0; i < 5; i++) void player.stepCycle();
    player.seek(3000);
  });
  assert.equal(await getSettledTime(page), 3000);
});

test('a double click resets the zoom without a seek, and a single click seeks', async (t) => {
  const page = await site.open(t, { scenario });
  const plotArea = page.locator('kf-chart .u-over').first();
  const zoomIn = () => withStore(page, (store) => store.view.update({ from: 20_000, to: 40_000 }));
  const waitForPlayhead = (time) => page.locator('kf-transport .clock b', { hasText: time }).waitFor();
  await withStore(page, (store) => store.player.seek(50_000));
  await zoomIn();
  await plotArea.dblclick();
  assert.deepEqual([await getSettledTime(page), await withStore(page, (store) => store.view.options.to)], [50_000, 0]);

  // The second click of a slow double click arrives after the first has caused a seek.
  await zoomIn();
  await plotArea.click();
  await waitForPlayhead(/^0:(29|30)/);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.deepEqual([await getSettledTime(page), await withStore(page, (store) => store.view.options.to)], [50_000, 0]);
});

test('an embed adds and removes an event', async (t) => {
  const body = `<script type="module" src="${site.url}keyfall.js"></script>
    <keyfall-playground autoplay="false"><script type="application/json">${JSON.stringify(scenario)}</script></keyfall-playground>`;
  const page = await site.open(t, { url: await startHost(t, { files: { '/index.html': buildHtmlPage(body) } }) });
  await getButton(page, 'Add event here').click();
  await getField(page, 'value').fill('4mb');
  await getField(page, 'at').fill('10s');
  await page.keyboard.press('Enter');
  const marker = getButton(page, 'Edit event at 0:10: CONFIG SET maxmemory 4mb');
  await marker.click();
  await getButton(page, 'Remove').click();
  await marker.waitFor({ state: 'detached' });
});
