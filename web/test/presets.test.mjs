import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startWorker } from '../../build/lib/client.js';
import { runKeyfall } from './browser.mjs';

const worker = await startWorker();
after(() => worker.close());
const callEngine = async (method, params) => (await worker.call(method, params)).result;

/** Runs each variant in time-budgeted slices, as the page does, and returns the CSV rows. */
async function runPresetOnWasm(preset) {
  const { scenario, runNames, duration } = await callEngine('scenario.load', { preset });
  const results = [];
  for (const index of runNames.keys()) {
    const run = await callEngine('run.open', { scenario, index });
    while (!(await callEngine('run.advance', { run, to: duration, budget: 20 })).arrived);
    results.push((await worker.call('export.encodeResult', { run, format: 'csv' })).body);
    await callEngine('run.close', { run });
  }
  const { body } = await worker.call('export.writeReport', { scenario, format: 'csv' }, Buffer.concat(results));
  return new TextDecoder().decode(body).split('\n');
}

for (const { name } of (await callEngine('form.getCatalog', {})).presets) {
  test(`${name} produces the same samples on wasm as natively`, async () => {
    const [wasm, native] = [await runPresetOnWasm(name), runKeyfall('run', name, '--format', 'csv').split('\n')];
    assert.ok(native.length > 10);
    assert.equal(wasm.length, native.length);
    for (const [i, row] of native.entries()) assert.equal(wasm[i], row);
  });
}
