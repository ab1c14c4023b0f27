import { type Language, Translator } from '../i18n/translator.ts';
import { type Palette, palettes, type Theme } from './palette.ts';

/** The theme and the language. Each store has its own, so two embeds on one page can differ. */
export class Appearance {
  theme: Theme = 'light';
  translator = new Translator();
  readonly #emitChange: () => void;

  constructor(emitChange: () => void) {
    this.#emitChange = emitChange;
  }

  get colors(): Palette {
    return palettes[this.theme];
  }

  get language(): Language {
    return this.translator.language;
  }

  setTheme(theme: Theme): void {
    this.theme = theme;
    this.#emitChange();
  }

  async setLanguage(language: Language): Promise<void> {
    this.translator = await Translator.load(language);
    this.#emitChange();
  }
}
