import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';

// go build does not relink this file if its inputs are unchanged.
const COMPILED_WASM = 'build/keyfall.wasm';
const TUNED_WASM = 'build/tuned.wasm';

// A function call is several times slower on wasm than natively, so nearly every call in the profile is inlined.
const PGO_PROFILE = 'scripts/build/engine.pgo';
const AGGRESSIVE_INLINING = '-d=pgoinlinebudget=6000,pgoinlinecdfthreshold=99.9';

// These packages run once per user action, not per request. Disabling inlining in them saves about 100 kB of download.
const COLD_PACKAGES = [
  'fmt',
  'os',
  'compress/flate',
  './engine/internal/analysis/...',
  './engine/internal/view/form',
  './engine/internal/input/conf',
  './engine/internal/input/info',
  './engine/internal/view/lesson',
  './engine/internal/message',
  './engine/internal/view/report',
  './engine/internal/view/standalone',
  './engine/scenario',
  './engine/app',
  './wasm',
];

/** Compiles ./wasm, writes it to dist/assets/ and returns its file name. */
export function buildWasm(): string {
  const flags = ['-buildmode=c-shared', '-buildvcs=false', '-trimpath', '-ldflags=-w', `-pgo=${PGO_PROFILE}`];
  flags.push(`-gcflags=./engine/...=${AGGRESSIVE_INLINING}`);
  flags.push(...COLD_PACKAGES.map((pattern) => `-gcflags=${pattern}=-l`));
  execFileSync('go', ['build', ...flags, '-o', COMPILED_WASM, './wasm'], {
    env: { ...process.env, GOOS: 'wasip1', GOARCH: 'wasm' },
    stdio: 'inherit',
  });
  execFileSync('go', ['run', '-buildvcs=false', './scripts/tunewasm', COMPILED_WASM, TUNED_WASM], { stdio: 'inherit' });
  const bytes = readFileSync(TUNED_WASM);
  const name = `keyfall-${createHash('sha256').update(bytes).digest('hex').slice(0, 8)}.wasm`;
  writeFileSync(`dist/assets/${name}`, bytes);
  return name;
}

/** Writes the TypeScript types of the engine's methods to web/src/engine/generated/. */
export function generateTypes(): void {
  execFileSync('go', ['run', '-buildvcs=false', './scripts/gentypes'], { stdio: 'inherit' });
}

export function writeSchema(): void {
  writeFileSync('dist/scenario.schema.json', execFileSync('go', ['run', '-buildvcs=false', './scripts/schema']));
}
