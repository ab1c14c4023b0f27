import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import {
  findAccessibilityViolations,
  launchSite,
  runConsoleCommand,
  waitForState,
  waitForSyncedUrl,
  withStore,
} from './browser.mjs';
import {
  getButton,
  getOverrides,
  getSelect,
  getSettledScenario,
  getSlider,
  getTextbox,
  openEmbed,
  seekToRatio,
  submitText,
} from './editing-controls.mjs';

const site = await launchSite();
after(site.close);

const scenario = {
  duration: '1m',
  config: { maxmemory: '2mb' },
  workloads: [
    { name: 'cart', rate: 200, keys: 5000, zipf: 0.8, valueSize: 300, ttl: '5s' },
    { name: 'product', rate: 100, keys: 1000 },
  ],
};

const expandSection = (page, title) => page.locator('kf-settings summary', { hasText: title }).first().click();
const readOverrides = (root, name) => getOverrides(root, name).locator('p span').allTextContents();

test('a control lists the events and the shown variants that override it, and removes them', async (t) => {
  const events = [
    { at: '30s', command: 'CONFIG SET maxmemory 64mb hz 50' },
    { at: '10s', every: '20s', command: 'SIM WORKLOAD cart ttl 1s' },
    { at: '5s', command: 'DEBUG SET-ACTIVE-EXPIRE 0' },
  ];
  const variants = [
    { name: 'lfu', config: { 'maxmemory-policy': 'allkeys-lfu' }, events: [{ at: '1s', command: 'SIM CLIENTS 9' }] },
  ];
  const page = await site.open(t, { scenario: { ...scenario, events, variants } });
  await page.locator('kf-workloads summary', { hasText: 'cart' }).getByText('overridden').waitFor();
  await expandSection(page, 'cart');
  await expandSection(page, 'Clients and backend');
  await getOverrides(page, 'Connections').waitFor();
  for (const [name, expected] of [
    ['maxmemory', 'At 0:30, an event sets maxmemory to 64mb.'],
    ['TTL', 'Every 20s from 0:10, an event sets ttl to 1s.'],
    ['Expiration strategy', 'At 0:05, an event pauses active expiration.'],
    ['Connections', 'At 0:01, an event of the variant "lfu" sets clients to 9.'],
    ['maxmemory-policy', 'The variant "lfu" sets maxmemory-policy to allkeys-lfu.'],
  ]) {
    assert.deepEqual(await readOverrides(page, name), [expected]);
  }
  assert.deepEqual(await findAccessibilityViolations(page), []);

  await getButton(getOverrides(page, 'maxmemory'), 'Remove event').click();
  assert.deepEqual((await getSettledScenario(page)).events[0], { at: '30s', command: 'CONFIG SET hz 50' });
  assert.ok(await getTextbox(page, 'maxmemory').evaluate((input) => input.matches(':focus')));

  await getButton(page.locator('kf-differences'), 'base').click();
  await getOverrides(page, 'maxmemory-policy').waitFor({ state: 'detached' });
  await getButton(page.locator('kf-differences'), 'lfu').click();
  await getButton(getOverrides(page, 'maxmemory-policy'), 'Remove variant').click();
  assert.equal((await getSettledScenario(page)).variants, undefined);
});

test("an embed's control names its workload, edits from time zero during playback, and shows its override", async (t) => {
  const events = [{ at: '30s', command: 'SIM WORKLOAD product rate 1' }];
  const embed = await openEmbed(t, site, { ...scenario, events }, 'knobs="ttl product.rate" speed="1"');
  await embed.locator('.clock b', { hasNotText: /^0:00(\.000)?$/ }).waitFor();
  const edited = await submitText(embed, 'cart · TTL', '9s');
  assert.deepEqual([edited.workloads[0].ttl, edited.events], ['9s', events]);
  const label = 'product · Requests per second';
  assert.deepEqual(await readOverrides(embed, label), ['At 0:30, an event sets rate to 1.']);
  await getButton(embed, 'Remove event').click();
  await getOverrides(embed, label).waitFor({ state: 'detached' });
  assert.equal((await getSettledScenario(embed)).events, undefined);
});

test("a workload's events, variants and chart scope follow a rename, its undo and a removal", async (t) => {
  const variants = [{ name: 'slow', workloads: { cart: { rate: 1 } } }];
  const page = await site.open(t, { scenario: { ...scenario, variants } });
  const getScope = () => withStore(page, (store) => store.view.options.scope);
  await seekToRatio(page, 0.5);
  await runConsoleCommand(page, 'SIM WORKLOAD cart ttl 1s');
  await page.getByLabel('Chart scope').selectOption({ index: 1 });
  const originalScope = await getScope();
  await expandSection(page, 'cart');
  await page.locator('kf-workloads .more summary').first().click();

  const renamed = await submitText(page, 'Name', 'my basket');
  assert.equal(renamed.events[0].command, 'SIM WORKLOAD "my basket" ttl 1s');
  assert.deepEqual(renamed.variants[0].workloads, { 'my basket': { rate: 1 } });
  assert.equal(await page.getByLabel('Chart scope').inputValue(), originalScope.replace('cart', 'my basket'));
  await getButton(page, 'Undo').click();
  await getSettledScenario(page);
  assert.equal(await page.getByLabel('Chart scope').inputValue(), originalScope);

  await getButton(page, 'Remove this workload').click();
  const { workloads, events, variants: remainingVariants } = await getSettledScenario(page);
  assert.deepEqual(
    [workloads.length, events, remainingVariants, await getScope()],
    [1, undefined, undefined, undefined],
  );
});

test('switching a pattern and back, or adding and removing tiers, restores the workload', async (t) => {
  const page = await site.open(t, { scenario });
  const [original] = (await getSettledScenario(page)).workloads;
  await expandSection(page, 'cart');
  await page.locator('kf-workloads .more summary').first().click();
  for (const pattern of ['insert', 'counters', 'read-through']) await getSelect(page, 'Pattern').selectOption(pattern);
  for (const list of ['TTL distribution', 'Size distribution']) {
    await getButton(page, `Add a tier to: ${list}`).dblclick();
    await getSettledScenario(page);
    assert.equal(await getButton(page, 'Remove this tier').count(), 3);
    await getTextbox(page, 'Ratio').last().fill('40%');
    await page.keyboard.press('Enter');
    await getSettledScenario(page);
    const ratios = await getTextbox(page, 'Ratio').evaluateAll((inputs) => inputs.map((input) => input.value));
    assert.deepEqual(ratios, ['50%', '10%', '40%']);
    for (const index of [2, 0]) {
      await getButton(page, 'Remove this tier').nth(index).click();
      await getSettledScenario(page);
    }
  }
  assert.deepEqual((await getSettledScenario(page)).workloads[0], { ...original, pattern: 'read-through' });
});

test('no key press or typed text is lost during playback, and an error clears once corrected', async (t) => {
  const page = await site.open(t, { scenario: { ...scenario, duration: '1h', view: { speed: 5 } } });
  await getButton(page, 'Play').click();
  await getSlider(page, 'active-expire-effort').focus();
  for (let i = 0; i < 5; i++) await page.keyboard.press('ArrowRight');
  const { config, events } = await getSettledScenario(page);
  assert.deepEqual([config['active-expire-effort'], events], ['6', undefined]);

  // The engine reformats the first value while the second is being typed.
  const input = getTextbox(page, 'maxmemory');
  await input.evaluate((element) => {
    for (const [value, type] of [
      ['4096KB', 'change'],
      ['1', 'input'],
    ]) {
      element.focus();
      element.value = value;
      element.dispatchEvent(new Event(type));
    }
  });
  await getSettledScenario(page);
  await page.keyboard.type('6mb\n');
  assert.equal((await getSettledScenario(page)).config.maxmemory, '16mb');

  const alert = page.getByRole('alert').filter({ hasText: 'is not between', visible: true });
  for (const correction of ['6', '7']) {
    await submitText(page, 'active-expire-effort', '11');
    await alert.waitFor();
    assert.equal(await getTextbox(page, 'active-expire-effort').inputValue(), '11');
    assert.equal(
      (await submitText(page, 'active-expire-effort', correction)).config['active-expire-effort'],
      correction,
    );
    await alert.waitFor({ state: 'hidden' });
    assert.equal(await getTextbox(page, 'active-expire-effort').getAttribute('aria-invalid'), 'false');
  }
  await waitForState(page, 'running');
});

test('an edited preset loses its description until undo, also after a reload, and takes a new one', async (t) => {
  const page = await site.open(t, { scenario: 'midnight' });
  const preset = await getSettledScenario(page);
  const presetTexts = page
    .locator('kf-about', { hasText: preset.about })
    .or(page.locator('kf-header option[value="midnight"]:checked'));
  await submitText(page, 'hz', '20');
  assert.equal(await presetTexts.count(), 0);
  await getButton(page, 'Undo').click();
  assert.deepEqual([await getSettledScenario(page), await presetTexts.count()], [preset, 2]);
  await getButton(page, 'Redo').click();
  await getSettledScenario(page);

  await waitForSyncedUrl(page);
  await page.reload();
  await expandSection(page, 'Description');
  const { title, about } = await getSettledScenario(page);
  assert.deepEqual([title, about, await presetTexts.count()], [undefined, undefined, 0]);
  await getTextbox(page, 'About').fill('<b>Mine</b>');
  await submitText(page, 'Title', 'Sale');
  await page.locator('kf-about', { hasText: '<b>Mine</b>' }).waitFor();
  assert.equal(await page.title(), 'Sale · Keyfall');
});

test('undoing a load restores the earlier time and view', async (t) => {
  const page = await site.open(t, { scenario });
  await seekToRatio(page, 0.5);
  await getButton(page, 'Totals').click();
  await getSelect(page, 'Scenario').selectOption('sessions');
  await waitForState(page, 'running');
  await getButton(page, 'Undo').click();
  await waitForState(page, 'paused');
  assert.deepEqual(await withStore(page, ({ player, view }) => [player.now, view.options.totals]), [30_000, true]);
});
