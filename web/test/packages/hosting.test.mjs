import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { launchSite, waitForState } from '../browser.mjs';
import { buildHtmlPage, startHost, waitForEmbedPlayback } from '../host.mjs';
import { checkout, createDirectory, createNpmProject, findReleaseFile, runProgram } from './external-project.mjs';

const site = await launchSite();
after(site.close);

test("the site's archive runs on a plain static host", async (t) => {
  const root = createDirectory();
  runProgram(root, 'tar', '-xzf', findReleaseFile('site.tar.gz'));
  await waitForState(await site.open(t, { url: await startHost(t, { directory: root }) }), 'running');
});

test("the site runs on Cloudflare's local runtime, and other origins can embed it from there", async (t) => {
  const { Miniflare } = createRequire(join(createNpmProject({}, 'miniflare@4.20260426.0'), 'index.js'))('miniflare');
  const config = JSON.parse(readFileSync(join(checkout, 'web/wrangler.json'), 'utf8'));
  const directory = join(checkout, 'web', config.assets.directory);
  const runtime = new Miniflare({
    name: config.name,
    compatibilityDate: config.compatibility_date,
    assets: { directory },
    // Miniflare requires a script even if only assets are served.
    modules: true,
    script: 'export default {}',
    // Otherwise Miniflare fetches geolocation data from Cloudflare.
    cf: false,
  });
  t.after(() => runtime.dispose());
  const url = (await runtime.ready).href;

  const wasm = readdirSync(join(directory, 'assets')).find((name) => name.endsWith('.wasm'));
  const { headers } = await fetch(`${url}assets/${wasm}`, { method: 'HEAD' });
  assert.equal(headers.get('Content-Type'), 'application/wasm');
  assert.match(headers.get('Cache-Control'), /immutable/);
  await waitForState(await site.open(t, { url }), 'running');

  const body = `<script type="module" src="${url}keyfall.js"></script><keyfall-playground></keyfall-playground>
    <iframe src="${url}embed.html?preset=sessions" width="700" height="560"></iframe>`;
  const files = { '/index.html': buildHtmlPage(body) };
  const page = await site.open(t, { url: await startHost(t, { files }), viewport: { width: 800, height: 1400 } });
  await waitForEmbedPlayback(page.locator('keyfall-playground'));
  await waitForEmbedPlayback(page.frameLocator('iframe').locator('keyfall-playground'));
});
