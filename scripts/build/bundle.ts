import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { type BuildOptions, build, type Metafile } from 'esbuild';
import { renderArticlePages } from './article.ts';
import { lessonsPlugin } from './lessons.ts';
import { chineseCatalogPlugin, compactStylesPlugin, styleSheetsAsTextPlugin } from './plugins.ts';

const commonOptions = {
  bundle: true,
  format: 'esm',
  target: 'es2022',
  charset: 'utf8',
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

export const browserOptions = {
  ...commonOptions,
  minify: true,
  outdir: 'dist',
  legalComments: 'eof',
} satisfies BuildOptions;

export const sitePlugins = [compactStylesPlugin, styleSheetsAsTextPlugin, chineseCatalogPlugin, lessonsPlugin];

const HASHED_ASSET_NAME = 'assets/[name]-[hash]';

// Other sites and bundlers load these, so their output names have no hash.
const PUBLIC_ENTRY_POINTS = ['web/src/keyfall.ts', 'web/src/package.ts'];

// Matches the src and href values under src/, which are a page's entry points.
const SOURCE_REFERENCE = /(?<=(?:src|href)=")src\/[^"]+/g;

const findSourceReferences = (html: string): string[] => html.match(SOURCE_REFERENCE) ?? [];

const defineAssetPaths = (wasmPath: string, workerPath: string) => ({
  WASM_FILE: JSON.stringify(wasmPath),
  WORKER_FILE: JSON.stringify(workerPath),
});

/** Writes the browser's worker to dist/assets/ and returns its file name. */
export async function bundleWorker(): Promise<string> {
  const { metafile } = await build({
    ...browserOptions,
    format: 'iife',
    entryPoints: ['web/src/engine/worker-browser.ts'],
    entryNames: HASHED_ASSET_NAME,
  });
  return basename(Object.keys(metafile.outputs)[0]);
}

/** Writes each web/*.html, its scripts and style sheets, and PUBLIC_ENTRY_POINTS to dist/. */
export async function bundleSite(wasmFile: string, workerFile: string, templateFile: string): Promise<void> {
  const pages = readdirSync('web')
    .filter((name) => name.endsWith('.html'))
    .map((name) => ({ name, html: readFileSync(`web/${name}`, 'utf8') }))
    .concat(renderArticlePages());
  const pageEntryPoints = new Set(pages.flatMap(({ html }) => findSourceReferences(html)).map((path) => `web/${path}`));

  const { metafile } = await build({
    ...browserOptions,
    entryPoints: [...pageEntryPoints, ...PUBLIC_ENTRY_POINTS],
    entryNames: '[name]',
    splitting: true,
    chunkNames: HASHED_ASSET_NAME,
    // Without ?no-inline, Vite inlines a small worker as a data: URL, which a strict Content-Security-Policy blocks.
    define: {
      ...defineAssetPaths(`./${wasmFile}`, `./${workerFile}?no-inline`),
      STANDALONE_TEMPLATE_FILE: JSON.stringify(`./${templateFile}`),
    },
    plugins: sitePlugins,
  });

  for (const { name, html } of pages) writeFileSync(`dist/${name}`, linkPage(html, metafile, wasmFile));
}

/** Replaces each source reference in html with its output path, and adds preload hints. */
function linkPage(html: string, metafile: Metafile, wasmFile: string): string {
  const findOutputPath = (source: string): string => {
    const output = Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === `web/${source}`);
    if (!output) throw new Error(`web/${source}: esbuild produced no output for this entry point`);
    return output[0];
  };

  // Without preload hints, the browser discovers each file only after it has loaded the file that imports it.
  const hints = findSourceReferences(html)
    .flatMap((source) => metafile.outputs[findOutputPath(source)].imports)
    .filter(({ kind }) => kind === 'import-statement')
    .map(({ path }) => `<link rel="modulepreload" href="${relative('dist', path)}">`);
  hints.push(`<link rel="preload" href="assets/${wasmFile}" as="fetch" crossorigin>`);

  return html
    .replace(SOURCE_REFERENCE, (source) => relative('dist', findOutputPath(source)))
    .replace('</head>', `${hints.join('\n')}\n</head>`);
}

/** Writes the Node build to build/lib/. It loads the site's wasmFile from dist/assets/. */
export async function bundleNode(wasmFile: string): Promise<void> {
  rmSync('build/lib', { recursive: true, force: true });
  await build({
    ...commonOptions,
    platform: 'node',
    entryPoints: ['web/src/api.ts', 'web/src/engine/client.ts', 'web/src/engine/worker-node.ts'],
    entryNames: '[name]',
    outdir: 'build/lib',
    splitting: true,
    define: defineAssetPaths(`../../dist/assets/${wasmFile}`, './worker-node.js'),
  });
}
