import { fillTemplate, type Message } from '../engine/message.ts';

export type Language = 'en' | 'zh';

export type Translate = Translator['t'];

interface Catalog {
  /** Templates by ID: the merged files of web/src/locales/zh. */
  templates: Record<string, string>;
  /** Titles by lesson ID, from the lesson files. */
  lessonTitles: Record<string, Record<Language, string>>;
}

/** Returns the first supported language in `tags`, such as "zh-CN". */
export function chooseLanguage(tags: readonly string[]): Language {
  const supported = tags.map((tag) => tag.slice(0, 2).toLowerCase()).find((code) => code === 'en' || code === 'zh');
  return supported ?? 'en';
}

/** Translates into one language. Each store has its own translator, so two embeds on a page can differ. */
export class Translator {
  readonly language: Language;
  readonly #catalog: Catalog;

  constructor(language: Language = 'en', catalog: Catalog = { templates: {}, lessonTitles: {} }) {
    this.language = language;
    this.#catalog = catalog;
  }

  /** The templates by ID, for text that the engine writes into a file. Empty for English. */
  get templates(): Record<string, string> {
    return this.#catalog.templates;
  }

  static async load(language: Language): Promise<Translator> {
    return language === 'zh' ? new Translator('zh', await import('keyfall:chinese')) : new Translator();
  }

  /**
   * Translates interface text and fills its placeholders, {0} and {0|key|keys}. Both `id` and `english` must be
   * literals, because the translation test extracts them from the source.
   */
  t(id: string, english: string, ...args: (string | number)[]): string {
    return this.#translate(id, args) ?? fillTemplate(english, args);
  }

  /** Translates a message or label from the engine, prefixed with its location if it has one. */
  formatMessage(message: Message): string {
    // An exception in the page's own code arrives here as a plain Error.
    const { code, nested, text = String(message), file, line, path } = message;
    const args = message.args?.map((arg, i) => (nested?.[i] ? this.formatMessage(nested[i]) : arg)) ?? [];
    const parts = [file, line && this.t('app.line', 'line {0}', line), path, this.#translate(code, args) ?? text];
    return parts.filter(Boolean).join(this.language === 'zh' ? '：' : ': ');
  }

  /** Translates the title of a lesson's scenario. A `title` that the user has changed is returned verbatim. */
  formatLessonTitle(lessonId: string, title: string): string {
    const titles = this.#catalog.lessonTitles[lessonId];
    return titles?.en === title ? titles[this.language] : title;
  }

  #translate(id: string, args: (string | number)[]): string | undefined {
    const template = this.#catalog.templates[id];
    return template && fillTemplate(template, args);
  }
}
