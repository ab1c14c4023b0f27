// An empty or invalid file leaves the earlier work unchanged.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { launchSite, waitForState, withStore } from './browser.mjs';
import { dropFile } from './drop-file.mjs';

const site = await launchSite();
after(site.close);

const scenario = { version: 1, title: 'Mine', seed: 1, duration: '10s', workloads: [{ rate: 100 }] };
const formatGetLine = (database = 0) => `1767225600.000000 [${database} 192.0.2.1:1] "GET" "product:1"\n`;
const shortCapture = formatGetLine().repeat(100);
const longCapture = formatGetLine().repeat(60_000); // 3.2 MB

const invalidFiles = [
  ['empty.json', '', /^empty\.json: the file is empty/],
  ['empty.txt.gz', gzipSync(''), /^empty\.txt\.gz: there are no requests/],
  ['cut.json', '{"version": 1,\n"workloads": [', /^cut\.json: line 2: /],
  ['late.txt', `${longCapture}x\n${shortCapture}`, /^late\.txt: line 60001: this is not a line of MONITOR/],
  ['late.gz', gzipSync(`${longCapture}x\n${shortCapture}`), /^late\.gz: line 60001: this is not a line of MONITOR/],
  ['cut.gz', gzipSync(longCapture).subarray(0, -20), /^cut\.gz: the gzip data is corrupt/],
  ['db.txt', shortCapture + formatGetLine(16), /^db\.txt: line 101: database index 16/],
  ['bad.conf', 'maxmemory 1mb\nhz fast\n', /^bad\.conf: line 2: hz: /],
];

const getError = (page, pattern) => page.getByRole('alert').getByText(pattern).filter({ visible: true });

/** Returns a handle to the state that a rejected file must not change. */
const captureWork = (page) =>
  page.locator('kf-app').evaluateHandle(({ store }) => {
    const { current, runs, player, view, editor } = store;
    const listValues = () => [
      current.loaded,
      current.driver,
      runs.list,
      view.options,
      player.state,
      player.playhead,
      JSON.stringify(editor.history),
    ];
    return { expected: listValues(), listValues };
  });

const listChangedIndexes = (work) =>
  work.evaluate(({ expected, listValues }) => listValues().flatMap((value, i) => (value === expected[i] ? [] : i)));

async function replayFile(page, name, content) {
  await dropFile(page, name, content);
  await page.locator('kf-about').getByText(name).waitFor();
  await waitForState(page, 'finished');
}

/** Suspends reads past the first 2 MiB of the file `name`, and returns a function that resumes them. */
async function suspendFileReads(page, name) {
  const gate = await page.evaluateHandle((name) => {
    const gate = Promise.withResolvers();
    File.prototype.slice = function (start, end) {
      const blob = Blob.prototype.slice.call(this, start, end);
      if (this.name !== name || start < 3 << 20) return blob;
      return { arrayBuffer: () => gate.promise.then(() => blob.arrayBuffer()) };
    };
    return gate;
  }, name);
  return () => gate.evaluate(({ resolve }) => resolve());
}

test('an invalid file of any kind leaves a replay and its undo history unchanged', async (t) => {
  const page = await site.open(t, { scenario });
  await replayFile(page, 'first.txt', shortCapture);
  const work = await captureWork(page);
  for (const [name, content, expectedError] of invalidFiles) {
    await dropFile(page, name, content);
    await getError(page, expectedError).waitFor();
    assert.deepEqual(await listChangedIndexes(work), [], name);
  }
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Undo' }).click();
  await page.locator('kf-about').getByText('Mine').waitFor();
});

test('an invalid file leaves the playhead, redo and an open editor unchanged, and its error clears', async (t) => {
  const page = await site.open(t, { scenario });
  await withStore(page, async ({ editor, player, panels }) => {
    await editor.setConfig('hz', '20');
    await editor.undo();
    player.seek(4000);
    await player.waitUntilSettled();
    panels.openDialog('json');
  });
  const textarea = page.locator('kf-json-editor textarea');
  await page.waitForFunction((element) => element.value, await textarea.elementHandle());
  await textarea.fill('unsaved');
  const work = await captureWork(page);
  for (const [name, content, expectedError] of invalidFiles.filter(([name]) =>
    /^(empty.json|late.txt|bad)/.test(name),
  )) {
    await dropFile(page, name, content);
    await getError(page, expectedError).waitFor();
    assert.deepEqual([await listChangedIndexes(work), await textarea.inputValue()], [[], 'unsaved'], name);
  }
  await replayFile(page, 'corrected.txt', shortCapture);
  assert.equal(await getError(page, /./).count(), 0);
});

test('an invalid file leaves a diagnosis and its corrections unchanged', async (t) => {
  const page = await site.open(t, { scenario });
  const infoUrl = new URL('../../engine/internal/input/info/testdata/info-valkey-9.1-twice.txt', import.meta.url);
  await dropFile(page, 'info.txt', readFileSync(infoUrl));
  const dialog = page.locator('kf-import');
  await dialog.getByLabel('zipf', { exact: true }).fill('0.7');
  await page.keyboard.press('Enter');
  await dialog.getByText('corrected', { exact: true }).waitFor();
  for (const [name, content, expectedError] of [invalidFiles[0], invalidFiles.at(-1)]) {
    await dialog.locator('[type="file"]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
    await getError(page, expectedError).waitFor();
    assert.equal(await dialog.getByText('corrected', { exact: true }).count(), 1, name);
    assert.deepEqual(await dialog.locator('.file .mono').allInnerTexts(), ['info.txt']);
  }
  await dropFile(page, 'bad.conf', 'hz 20\n');
  await dialog.locator('.file').getByText('bad.conf').waitFor();
  assert.equal(await getError(page, /./).count(), 0);
});

test('while a file is being checked, an invalid second file is reported and a valid one replaces it', async (t) => {
  const page = await site.open(t, { scenario });
  const resumeReads = await suspendFileReads(page, 'slow.txt');
  const progress = page.getByText(/^Checking slow/);
  await dropFile(page, 'slow.txt', longCapture, 2);
  await progress.waitFor();
  await dropFile(page, 'empty.txt', '');
  await getError(page, /^empty\.txt/).waitFor();
  await resumeReads();
  await page.locator('kf-about').getByText('slow.txt').waitFor();
  await getError(page, /^empty\.txt/).waitFor();

  await suspendFileReads(page, 'slower.txt');
  for (const supersede of [
    () => page.locator('kf-trace-checks').getByRole('button', { name: 'Cancel' }).click(),
    () => replayFile(page, 'second.txt', shortCapture),
    () => dropFile(page, 'third.json', JSON.stringify({ ...scenario, title: 'Third' })),
  ]) {
    await dropFile(page, 'slower.txt', longCapture, 2);
    await progress.waitFor();
    await supersede();
    await progress.waitFor({ state: 'detached' });
  }
  for (const expectedTitle of ['Third', 'second.txt', 'slow.txt']) {
    await page.locator('kf-about').getByText(expectedTitle).waitFor();
    await page.getByRole('button', { name: 'Undo' }).click();
  }
  await page.locator('kf-about').getByText('Mine').waitFor();
});

test('a setting that makes a replay fail withholds its charts, and Undo restores them', async (t) => {
  const page = await site.open(t, { scenario });
  await replayFile(page, 'db.txt', shortCapture + formatGetLine(5));
  await withStore(page, (store) => store.editor.setConfig('databases', '2'));
  await getError(page, /^db\.txt: line 101: database index 5/).waitFor();
  await page.locator('kf-chart').first().waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Undo' }).click();
  await page.getByText('101 requests').waitFor();
  assert.equal(await getError(page, /./).count(), 0);
});

test('the notice of an assumed TTL names a page control', async (t) => {
  const page = await site.open(t, { scenario });
  await dropFile(page, 'keys.txt', 'a\nb\na\n');
  await page.getByRole('button', { name: 'Start the replay' }).click();
  await page.getByText('nothing expires; set a TTL in Replay options').waitFor();
  assert.equal(await page.getByText(/--[a-z]/).count(), 0);
});
