import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { crc32, deflateRawSync } from 'node:zlib';
import { launchSite, runKeyfall, waitForState, withStore } from './browser.mjs';

const site = await launchSite();
after(site.close);

const savedDirectory = fileURLToPath(new URL('../../engine/scenario/testdata/saved/', import.meta.url));

/** Encodes any document as a link fragment, including one that the command line rejects. */
function encodeFragment(document) {
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(crc32(document));
  const base64 = Buffer.concat([checksum, deflateRawSync(document)]).toString('base64url');
  const payload = base64.replace(/[z_-]/g, (character) => `z${'z-_'.indexOf(character)}`);
  return `k1-${payload.length}-${payload}`;
}

const setFragment = (page, fragment) =>
  page.evaluate((fragment) => {
    location.hash = fragment;
  }, fragment);

test('saved links and files load without loss', async (t) => {
  const page = await site.open(t, { scenario: 'shop' });
  const names = readdirSync(savedDirectory).filter((name) => name.endsWith('.link'));
  assert.ok(names.length >= 3);
  for (const name of names) {
    const file = savedDirectory + name.replace('.link', '.json');
    const { view, ...expected } = JSON.parse(runKeyfall('presets', file));
    for (const source of [
      { link: readFileSync(savedDirectory + name, 'utf8') },
      { text: readFileSync(file, 'utf8') },
    ]) {
      const opened = await withStore(
        page,
        async (store, source) => {
          await store.editor.load(source, { autoplay: false });
          return { scenario: store.current.scenario, charts: store.view.options.charts, time: store.player.playhead };
        },
        source,
      );
      assert.deepEqual(opened.scenario, expected);
      assert.deepEqual([opened.charts, opened.time > 0], [view?.charts, !!view?.moment]);
    }
  }
});

test('an invalid link shows its error, and the scenario is unchanged', async (t) => {
  const page = await site.open(t, { scenario: 'sessions' });
  const before = await withStore(page, (store) => store.current.scenario);
  const validFragment = runKeyfall('link', 'shop').trim().split('#')[1];
  const cases = [
    [validFragment.slice(0, -20), /truncated/],
    [`${validFragment.slice(0, 40)}AAAA${validFragment.slice(44)}`, /damaged/],
    [validFragment.replace('k1-', 'k2-'), /newer Keyfall/],
    [encodeFragment(`{"title":"${'a'.repeat(50_000_000)}"}`), /larger than|limit/],
    [encodeFragment('{"workloads":[{"pattern":"bulk","keys":1e12}]}'), /limit is 12 million/],
    [encodeFragment('{"duration":"30d","interval":"1ms"}'), /exceeds the sample limit/],
  ];
  for (const [fragment, expectedError] of cases) {
    const startTime = performance.now();
    await setFragment(page, fragment);
    await page.getByRole('alert').getByText(expectedError).waitFor();
    t.diagnostic(`${expectedError}: ${Math.round(performance.now() - startTime)} ms`);
    assert.deepEqual(await withStore(page, (store) => store.current.scenario), before);
  }
});

test('a link opens with trailing punctuation appended by a chat app', async (t) => {
  const page = await site.open(t, { url: `${runKeyfall('link', 'sessions', '--base', site.url).trim()}).` });
  await waitForState(page, 'running');
  assert.equal(
    await withStore(page, (store) => store.current.scenario.title),
    JSON.parse(runKeyfall('presets', 'sessions')).title,
  );
});

test('a link to an expensive run can be paused and replaced by another scenario', async (t) => {
  const heavyScenarios = [
    { duration: '30d', workloads: [{ pattern: 'insert', rate: 200_000, ttl: '1s' }], view: { moment: '29d' } },
    { duration: '30d', workloads: [{ pattern: 'read-through', rate: 1, keys: 1e7, preload: 1e7 }] },
    {
      duration: '1d',
      workloads: [{ pattern: 'bulk', keys: 1e6 }],
      events: [{ at: '2ms', command: 'KEYS *', every: '1ms' }],
      view: { moment: '1h' },
    },
  ];
  for (const scenario of heavyScenarios) {
    const page = await site.open(t, { url: `${site.url}#${encodeFragment(JSON.stringify(scenario))}` });
    await page.getByRole('button', { name: 'Pause' }).click();
    await page.getByRole('button', { name: 'Play' }).waitFor();
    await setFragment(page, runKeyfall('link', 'shop').trim().split('#')[1]);
    await waitForState(page, 'running');
    assert.equal(await withStore(page, (store) => store.player.duration), 300_000);
    await page.close();
  }
});
