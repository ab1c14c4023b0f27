// Helpers that install and run Keyfall in directories outside the checkout, with standard tools.

import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';

export const checkout = fileURLToPath(new URL('../../..', import.meta.url));

/** Returns the path of the file from `make dist` whose name ends with `suffix`. */
export function findReleaseFile(suffix) {
  const releaseDirectory = join(checkout, 'build/release');
  return join(
    releaseDirectory,
    readdirSync(releaseDirectory).find((name) => name.endsWith(suffix)),
  );
}

const temporaryRoot = mkdtempSync(join(tmpdir(), 'keyfall-'));
after(() => rmSync(temporaryRoot, { recursive: true, force: true }));

/** Creates a directory that contains `files`, a map from path to text. */
export function createDirectory(files = {}) {
  // The space tests that paths are quoted.
  const root = mkdtempSync(join(temporaryRoot, 'my project-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

export const runProgram = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** Runs a server until the test ends, and returns the URL that it prints. */
export async function startProcess(t, cwd, program, ...args) {
  const server = spawn(program, args, {
    cwd,
    env: { ...process.env, NO_COLOR: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const [url] = line.match(/http:\/\/127\S+/) ?? [];
    if (url) return url;
  }
  throw new Error(`${program} exited without printing a URL`);
}

/** Creates a git repository from the working tree, including uncommitted changes. */
export function createRepository() {
  const root = mkdtempSync(join(temporaryRoot, 'repository-'));
  const names = runProgram(checkout, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const name of names.filter((name) => name && existsSync(join(checkout, name)))) {
    cpSync(join(checkout, name), join(root, name));
  }
  runProgram(root, 'git', 'init');
  runProgram(root, 'git', 'add', '--all');
  const identity = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  runProgram(root, 'git', ...identity.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'Snapshot');
  return root;
}

/** Creates an npm project from `files` and installs `packages` into it. */
export function createNpmProject(files, ...packages) {
  const root = createDirectory({ 'package.json': '{ "private": true, "type": "module" }', ...files });
  runProgram(root, 'npm', 'install', '--prefer-offline', ...packages);
  return root;
}
