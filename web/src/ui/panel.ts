import type { Translate } from '../i18n/translator.ts';

/** A custom element whose module is loaded on first render. */
export interface LazyElement {
  tag: string;
  load(): Promise<unknown>;
}

/** A part of the full page. Its element receives the `store` property. */
export interface Panel extends LazyElement {
  id: string;
  /**
   * A `dialog`, or a `side` panel, which replaces the settings, is shown after `store.panels` opens it.
   * The others are always shown: `finding` above the charts, `below` under them, `inside` on the right,
   * `settings` on the left, `console` at the bottom and `status` above the notice.
   */
  position: 'dialog' | 'side' | 'finding' | 'below' | 'inside' | 'settings' | 'console' | 'status';
  /** The heading of a dialog or side panel, and the label of its button in the header. */
  label?(t: Translate): string;
  /** Omits the button from the header. */
  isUnlisted?: boolean;
}
