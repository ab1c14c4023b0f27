import { chooseLanguage } from '../i18n/translator.ts';
import type { Store } from '../state/store.ts';

const darkSchemeQuery = matchMedia('(prefers-color-scheme: dark)');
const getSystemTheme = () => (darkSchemeQuery.matches ? 'dark' : 'light');

// A browser that blocks site data throws on any use of localStorage. A preference then lasts until the page is unloaded.
function readPreference(name: string): string | null {
  try {
    return localStorage.getItem(`keyfall.${name}`);
  } catch {
    return null;
  }
}

/** A `value` equal to all `defaults` is removed, so that the page tracks the browser's setting again. */
function writePreference(name: string, value: string, ...defaults: string[]): void {
  try {
    if (defaults.every((defaultValue) => defaultValue === value)) localStorage.removeItem(`keyfall.${name}`);
    else localStorage.setItem(`keyfall.${name}`, value);
  } catch {}
}

/** Returns the language that a link or an HTML file was shared in, or "" if it has none. */
const readSharedLanguage = () =>
  new URLSearchParams(location.search).get('lang') ?? document.documentElement.dataset.language ?? '';

/**
 * Initializes the theme and language from localStorage, or else from the browser, and persists later changes.
 * A shared language takes precedence over the browser's, but is not persisted.
 */
export async function syncPreferences(store: Store): Promise<void> {
  const browserLanguage = chooseLanguage(navigator.languages);
  const defaultLanguage = chooseLanguage([readSharedLanguage(), browserLanguage]);
  store.appearance.setTheme((readPreference('theme') ?? getSystemTheme()) === 'dark' ? 'dark' : 'light');
  await store.appearance.setLanguage(chooseLanguage([readPreference('language') ?? defaultLanguage]));
  darkSchemeQuery.addEventListener('change', () => store.appearance.setTheme(getSystemTheme()));

  let appliedKey = '';
  let previousLanguage = store.appearance.language;
  const applyPreferences = () => {
    if (appliedKey === store.appearance.theme + store.appearance.language) return;
    appliedKey = store.appearance.theme + store.appearance.language;
    writePreference('theme', store.appearance.theme, getSystemTheme());
    const { language } = store.appearance;
    if (language !== previousLanguage) writePreference('language', language, browserLanguage, defaultLanguage);
    previousLanguage = language;
    const root = document.documentElement;
    root.lang = language === 'zh' ? 'zh-Hans' : 'en';
    root.style.background = store.appearance.colors.page;
    root.style.colorScheme = store.appearance.theme;
  };
  applyPreferences();
  store.addEventListener('change', applyPreferences);
}
