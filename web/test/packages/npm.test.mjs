import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchSite } from '../browser.mjs';
import { buildHtmlPage, readDocCodeBlocks, startHost, waitForEmbedPlayback } from '../host.mjs';
import {
  checkout,
  createNpmProject,
  createRepository,
  findReleaseFile,
  runProgram,
  startProcess,
} from './external-project.mjs';

const site = await launchSite();
after(site.close);

const [example] = await readDocCodeBlocks('javascript.md', 'js');
const [theme, vitePressConfig] = await readDocCodeBlocks('embedding.md', 'js');
const [policy] = await readDocCodeBlocks('embedding.md', 'text');
const element = '<keyfall-playground preset="shop" knobs="hz"></keyfall-playground>';

// Without a favicon, the browser logs a 404 error.
const icon = { 'public/favicon.ico': '' };

const app = {
  ...icon,
  // Each line of the example that returns a value prints it.
  'example.js': example.replace(
    /^(await redis\.(?:get|step|command).*?|\(await .*?);/gm,
    'console.log(JSON.stringify($1));',
  ),
  'example.ts': `${example}\n// @ts-expect-error: the types are real, not "any"\nredis.advance('1s');`,
  'schema.js':
    "import schema from 'keyfall/scenario.schema.json' with { type: 'json' }; console.log(Object.keys(schema.properties).join());",
  'index.html': buildHtmlPage(`${element}<script type="module" src="/main.js"></script>`),
  'main.js': "import 'keyfall';",
};

async function openAndWaitForElement(t, url) {
  const page = await site.open(t, { url });
  await waitForEmbedPlayback(page.locator('keyfall-playground'));
  await page.getByRole('slider', { name: 'hz' }).waitFor();
  return page;
}

const startDevelopmentServer = (t, root, tool) =>
  startProcess(t, root, join(root, 'node_modules/.bin', tool), 'dev', '--host', '127.0.0.1', '--port', '0');

const sources = { tarball: () => findReleaseFile('.tgz'), 'git URL': () => `git+${pathToFileURL(createRepository())}` };

for (const [name, source] of Object.entries(sources)) {
  describe(`installed from a ${name}`, () => {
    const root = createNpmProject(app, source(), 'vite@8');

    test('the example runs in Node', () => {
      const [cart, expired, cycle, ttl] = runProgram(root, 'node', 'example.js').trim().split('\n').map(JSON.parse);
      assert.deepEqual([cart, expired, cycle.examined, cycle.stopped, ttl], [null, 1, 0, 'no-keys', -2]);
    });

    test('it has types and the schema', () => {
      runProgram(
        root,
        join(checkout, 'node_modules/.bin/tsc'),
        '--noEmit',
        '--strict',
        '--module',
        'nodenext',
        'example.ts',
      );
      assert.match(runProgram(root, 'node', 'schema.js'), /workloads/);
    });

    test("the element runs on Vite's development server", async (t) => {
      await openAndWaitForElement(t, await startDevelopmentServer(t, root, 'vite'));
    });

    test('the element runs in a Vite build under the strict policy, and opens the full page over it', async (t) => {
      runProgram(root, 'npx', 'vite', 'build', '--base', '/app/');
      const headers = { 'Content-Security-Policy': policy.trim() };
      const page = await openAndWaitForElement(
        t,
        `${await startHost(t, { directory: join(root, 'dist'), prefix: '/app/', headers })}app/`,
      );

      await page.getByRole('button', { name: 'Open in Keyfall' }).click();
      await page.locator('kf-app [data-chart="hits"]').waitFor();
      await page.getByRole('button', { name: 'Back to the page' }).click();
      await page.locator('[data-chart="hits"]').first().waitFor({ state: 'detached' });
      assert.equal(await page.title(), 'Host');
    });
  });
}

describe('in VitePress', () => {
  const files = {
    ...icon,
    'index.md': `# Expiry\n\n${element}\n`,
    '.vitepress/theme/index.js': theme,
    '.vitepress/config.mjs': vitePressConfig,
  };
  const root = createNpmProject(files, findReleaseFile('.tgz'), 'vitepress@1.6.4');

  test('the element runs on the development server', async (t) => {
    await openAndWaitForElement(t, await startDevelopmentServer(t, root, 'vitepress'));
  });

  test("the element runs in the built site, and follows the site's theme switch", async (t) => {
    runProgram(root, 'npx', 'vitepress', 'build');
    const directory = join(root, '.vitepress/dist');
    assert.match(readFileSync(join(directory, 'index.html'), 'utf8'), /<keyfall-playground/);
    const page = await openAndWaitForElement(t, await startHost(t, { directory }));
    await page
      .getByRole('switch', { name: /dark theme/ })
      .first()
      .click();
    await page.locator('kf-embed-card[data-theme="dark"]').waitFor();
  });
});
