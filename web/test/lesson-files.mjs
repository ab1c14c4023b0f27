// The files of the lessons and myths, for tests.

import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';

function readContentFiles(directory) {
  const root = new URL(`../${directory}/`, import.meta.url);
  const paths = readdirSync(root, { recursive: true }).filter((path) => /^\d.*\.json$/.test(path));
  return paths.sort().map((path) => ({
    id: basename(path, '.json').replace(/^\d+-/, ''),
    ...JSON.parse(readFileSync(new URL(path, root), 'utf8')),
  }));
}

export const lessons = readContentFiles('lessons');
export const myths = readContentFiles('myths');

/** Returns what the native engine states for each tested value of a lesson's control. A rejected value has only `text`. */
export function readControlResults({ id }) {
  const file = new URL(`../../engine/internal/view/lesson/testdata/controls/${id}.txt`, import.meta.url);
  const pattern =
    /^(?<text>\S+)(?: answer=(?<answer>\w+) explanation=(?<explanation>\w+) conclusion=(?<conclusion>\w+) \w+=(?<reading>.*))?/gm;
  return [...readFileSync(file, 'utf8').matchAll(pattern)].map(({ groups }) => ({ ...groups }));
}
