// Builds the static site in dist/, the Node build of the npm package in
// build/lib/, and the compressed copy of the site that the binary embeds.
//
// npm runs this script as `prepare` when it installs the package from a git URL,
// so it must not require make. `prepare` runs in a temporary clone outside
// node_modules, where Node allows type stripping.

import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundleNode, bundleSite, bundleWorker } from './bundle.ts';
import { syncEmbeddedSite } from './embed.ts';
import { buildWasm, generateTypes, writeSchema } from './go.ts';
import { bundleStandaloneTemplate } from './standalone.ts';

process.chdir(join(import.meta.dirname, '../..'));

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/assets', { recursive: true });
if (existsSync('web/public')) cpSync('web/public', 'dist', { recursive: true });

generateTypes();
const wasmFile = buildWasm();
const workerFile = await bundleWorker();
await bundleSite(wasmFile, workerFile, await bundleStandaloneTemplate(workerFile));
await bundleNode(wasmFile);
writeSchema();
syncEmbeddedSite();
