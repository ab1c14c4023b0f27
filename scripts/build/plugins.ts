import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { loadLessonTitles } from './lessons.ts';

/** Loads a style sheet that a script imports as minified text, for a shadow root to adopt. Entry points stay CSS. */
export const styleSheetsAsTextPlugin: Plugin = {
  name: 'style-sheets-as-text',
  setup(bundler) {
    const entryPoints = Object.values(bundler.initialOptions.entryPoints ?? []);
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      if (entryPoints.includes(relative('.', path))) return undefined;
      const { outputFiles } = await build({ entryPoints: [path], bundle: true, minify: true, write: false });
      return { contents: outputFiles[0].text, loader: 'text' };
    });
  },
};

/** Removes the comments and indentation of Lit's css`` templates, which esbuild treats as opaque strings. */
export const compactStylesPlugin: Plugin = {
  name: 'compact-styles',
  setup(bundler) {
    const compactCss = (template: string) =>
      template
        .replace(/\/\*.*?\*\//gs, '')
        .replace(/\s+/g, ' ')
        .replace(/(?<=[;:,{]) | (?=[{}])/g, '');
    bundler.onLoad({ filter: /web[\\/]src[\\/].*\.ts$/ }, ({ path }) => ({
      loader: 'ts',
      contents: readFileSync(path, 'utf8').replace(/\bcss`[^`]*`/g, compactCss),
    }));
  },
};

function mergeTranslations(directory: string): Record<string, string> {
  const fileNames = readdirSync(directory).sort();
  return Object.assign({}, ...fileNames.map((name) => JSON.parse(readFileSync(join(directory, name), 'utf8'))));
}

/** Provides the module `keyfall:chinese`: all Chinese translation files, merged into one chunk. */
export const chineseCatalogPlugin: Plugin = {
  name: 'chinese',
  setup(bundler) {
    bundler.onResolve({ filter: /^keyfall:chinese$/ }, () => ({ path: 'chinese', namespace: 'keyfall' }));
    bundler.onLoad({ filter: /^chinese$/, namespace: 'keyfall' }, () => ({
      loader: 'json',
      contents: JSON.stringify({
        templates: mergeTranslations('web/src/locales/zh'),
        lessonTitles: loadLessonTitles(),
      }),
    }));
  },
};
