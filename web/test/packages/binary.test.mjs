import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchSite, waitForState } from '../browser.mjs';
import { createDirectory, createRepository, findReleaseFile, runProgram, startProcess } from './external-project.mjs';

const site = await launchSite();
after(site.close);

const origin = createRepository();

test('after make install, the binary serves the page and runs a preset after the checkout is deleted', async (t) => {
  const [clone, prefix] = [createDirectory(), createDirectory()];
  runProgram(clone, 'git', 'clone', pathToFileURL(origin).href, '.');
  runProgram(clone, 'go', 'build', './...');
  runProgram(clone, 'make', 'install', `PREFIX=${prefix}`);
  assert.equal(runProgram(clone, 'git', 'status', '--porcelain'), '', 'building changed the checkout');
  rmSync(clone, { recursive: true });

  const installed = join(prefix, 'bin/keyfall');
  const args = ['run', 'shop', '--duration', '5s', '--format', 'csv'];
  const samples = runProgram(prefix, installed, ...args);
  assert.match(samples, /time_ms,.*\n5000,/s);
  assert.equal(runProgram(prefix, findReleaseFile('keyfall'), ...args), samples);

  const url = await startProcess(t, prefix, installed, 'serve', '--addr', '127.0.0.1:0');
  await waitForState(await site.open(t, { url }), 'running');
});

test("the engine's examples pass in another Go module", () => {
  const [, module] = readFileSync(join(origin, 'go.mod'), 'utf8').match(/^module (.*)/);
  const root = createDirectory({
    'go.mod': `module example.com/user\n\nreplace ${module} => "${origin}"\n`,
    'example_test.go': readFileSync(join(origin, 'engine/example_test.go'), 'utf8'),
  });
  runProgram(root, 'go', 'mod', 'tidy');
  assert.match(runProgram(root, 'go', 'test', '-v', '-vet=off'), /--- PASS: Example /);
});
