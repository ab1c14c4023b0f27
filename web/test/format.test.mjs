import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import test from 'node:test';
import { formatTick, formatValue } from '../src/charts/format.ts';
import tables from '../src/charts/unit-formats.json' with { type: 'json' };

function runGenerator(...flags) {
  const options = { cwd: new URL('../..', import.meta.url), maxBuffer: 64 * 2 ** 20 };
  return JSON.parse(execFileSync('go', ['run', './engine/internal/units/gentables', ...flags], options));
}

test('unit-formats.json is up to date', () => {
  assert.deepEqual(tables, runGenerator(), 'run go generate ./engine/internal/units');
});

test('the page formats values and ticks of every unit as Go does', () => {
  const cases = runGenerator('-cases');
  assert.deepEqual(new Set(cases.map(({ unit }) => unit)), new Set([...Object.keys(tables.formats), 'clock']));
  for (const { unit, value, step, text, tick } of cases) {
    const number = Number(value.replace('Inf', 'Infinity'));
    assert.equal(formatValue(number, unit), text, `value ${value} ${unit}`);
    assert.equal(formatTick(number, step, unit), tick, `tick ${value} ${unit}, step ${step}`);
  }
});
