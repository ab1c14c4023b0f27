import { createError } from '../engine/message.ts';
import { chooseLanguage, type Language } from '../i18n/translator.ts';
import type { Lesson } from '../learn/content.ts';
import { NO_CHARTS, PANEL_IDS, type PanelId, splitLines, splitList } from '../share/embed-options.ts';
import type { Source } from '../state/scenario.ts';
import { MAX_SPEED } from '../state/speeds.ts';
import type { Store } from '../state/store.ts';

export const sourceAttributes = ['preset', 'src', 'link', 'lesson'];

/** The scenario of an element that has `commands` and no scenario of its own. */
const EMPTY_SERVER: Source = { scenario: { duration: '1m', view: { charts: ['keys', 'expired'], speed: 1 } } };

function throwInvalidAttribute(name: string, value: string, choices: string): never {
  throw createError('embed.attribute', 'the {0} attribute is "{1}"; use {2}', name, value, choices);
}

export function readChoice<T extends string>(element: Element, name: string, choices: T[]): T | undefined {
  const value = element.getAttribute(name);
  if (!value) return undefined;
  return (
    choices.find((choice) => choice === value.trim().toLowerCase()) ??
    throwInvalidAttribute(name, value, choices.join(', '))
  );
}

/** Returns undefined if the attribute is absent or empty. */
export function readAutoplay(element: Element): boolean | undefined {
  if (element.getAttribute('autoplay') === 'autoplay') return true;
  const choice = readChoice(element, 'autoplay', ['true', 'false']);
  return choice && choice === 'true';
}

export function readSpeed(element: Element): number | undefined {
  const value = element.getAttribute('speed');
  if (!value) return undefined;
  if (value === 'max') return MAX_SPEED;
  const speed = Number(value);
  return speed > 0 && Number.isFinite(speed) ? speed : throwInvalidAttribute('speed', value, '0.1, 1, 60… max');
}

/** Returns no IDs for "none", and undefined without a value. The engine rejects a view with an unknown ID. */
export async function readCharts(element: Element, store: Store): Promise<string[] | undefined> {
  const charts = splitList(element.getAttribute('charts'));
  if (!charts.length) return undefined;
  if (String(charts) === NO_CHARTS) return [];
  await store.pool.callEngine('scenario.load', { scenario: { view: { charts } } });
  return charts;
}

export const readCommands = (element: Element) => splitLines(element.getAttribute('commands'));

/** Returns the panels in the attribute's order. Commands imply a console. */
export async function readPanels(element: Element, store: Store): Promise<PanelId[]> {
  const names = splitList(element.getAttribute('panels'));
  for (const name of names) await checkName(store, 'panels', name, [...PANEL_IDS]);
  if (readCommands(element).length && !names.includes('console')) names.unshift('console');
  return names as PanelId[];
}

/** Throws an error that suggests the nearest of `knownNames`, unless `name` is one of them. */
async function checkName(store: Store, path: string, name: string, knownNames: string[]): Promise<void> {
  if (!knownNames.includes(name)) await store.pool.callEngine('name.check', { path, name, knownNames });
}

/** Returns the language of the nearest `lang` attribute, or else the browser's. */
export function readLanguage(element: Element): Language {
  const declaredLanguage = element.closest('[lang]')?.getAttribute('lang');
  return chooseLanguage(declaredLanguage ? [declaredLanguage] : navigator.languages);
}

function listSourceNames(element: Element): string[] {
  const names = sourceAttributes.filter((name) => element.getAttribute(name));
  return readInlineScenario(element) === undefined ? names : [...names, '<script>'];
}

export const usesEmptyServer = (element: Element) => !!readCommands(element).length && !listSourceNames(element).length;

/** Returns the scenario that `element` references or contains, or else the empty server or the default preset. */
export async function readSource(element: Element, store: Store): Promise<Source> {
  const sourceNames = listSourceNames(element);
  if (sourceNames.length > 1)
    throw createError('embed.sources', 'give one scenario, not several: {0}', sourceNames.join(', '));

  const [src, link, lesson] = ['src', 'link', 'lesson'].map((name) => element.getAttribute(name));
  const text = readInlineScenario(element);
  if (text !== undefined) return { text };
  if (usesEmptyServer(element)) return EMPTY_SERVER;
  if (lesson) return loadLessonSource(store, lesson.trim());
  if (src) return { bytes: await fetchBytes(src), file: src };
  return link ? { link } : { preset: element.getAttribute('preset') ?? '' };
}

async function loadLessonSource(store: Store, id: string): Promise<Source> {
  const { createLessonSource, findLesson, lessonIds } = await import('../learn/lesson.ts');
  await checkName(store, 'lesson', id, lessonIds);
  return createLessonSource(findLesson(id) as Lesson);
}

function readInlineScenario(element: Element): string | undefined {
  const script = element.querySelector('script[type="application/json"]');
  if (script) return script.textContent;
  return element.textContent.trimStart().startsWith('{') ? element.textContent : undefined;
}

async function fetchBytes(url: string): Promise<Uint8Array> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw createError('embed.fetch', '{0} could not be fetched: {1}', url, (error as Error).message);
  }
}
