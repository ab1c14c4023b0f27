import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Plugin } from 'esbuild';

/** The fields of a lesson or myth file that the build reads. Other fields are copied unchanged. */
interface ContentFile {
  en: { title: string };
  zh: { title: string };
}

const GROUPS_PATH = 'web/lessons/groups.json';

const readJson = <T>(path: string): T => JSON.parse(readFileSync(path, 'utf8'));

// The numeric prefix only sets the order. The ID omits it, so inserting a lesson does not break links to later ones.
const parseId = (path: string): string => basename(path, '.json').replace(/^\d+-/, '');

const listContentFiles = (directory: string): string[] =>
  readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((path) => /^\d.*\.json$/.test(path))
    .sort()
    .map((path) => join(directory, path));

const loadContentFile = (path: string) => ({ id: parseId(path), ...readJson<ContentFile>(path) });

function loadLessons() {
  const groups = readJson<Record<string, unknown>>(GROUPS_PATH);
  return listContentFiles('web/lessons').map((path) => {
    const groupId = parseId(dirname(path));
    const group = groups[groupId];
    if (!group) throw new Error(`${path}: unknown group "${groupId}"; add it to ${GROUPS_PATH}`);
    return { ...loadContentFile(path), group };
  });
}

const loadMyths = () => listContentFiles('web/myths').map(loadContentFile);

/** Maps each lesson ID to its titles. The page shows one as the scenario's title, even before it loads the lessons. */
export const loadLessonTitles = () =>
  Object.fromEntries(loadLessons().map(({ id, en, zh }) => [id, { en: en.title, zh: zh.title }]));

/** Provides the modules `keyfall:lessons` and `keyfall:myths`: the files of web/lessons and web/myths, sorted by path. */
export const lessonsPlugin: Plugin = {
  name: 'lessons',
  setup(bundler) {
    bundler.onResolve({ filter: /^keyfall:(lessons|myths)$/ }, ({ path }) => ({ path, namespace: 'lessons' }));
    bundler.onLoad({ filter: /^/, namespace: 'lessons' }, ({ path }) => ({
      loader: 'json',
      contents: JSON.stringify(path === 'keyfall:lessons' ? loadLessons() : loadMyths()),
    }));
  },
};
