import type { Theme } from '../state/palette.ts';

const darkSchemeQuery = matchMedia('(prefers-color-scheme: dark)');

/** Detects the theme of the host page and of the operating system. */
export class ThemeDetector {
  /** Inherits the page's text colour. Its `transitionend` event signals a change from any cause. */
  readonly probe = document.createElement('span');

  constructor(onChange: () => void, signal: AbortSignal) {
    this.probe.style.cssText = 'position: absolute; color: oklab(from currentcolor l a b); transition: color 1ms';
    this.probe.addEventListener('transitionend', onChange);
    darkSchemeQuery.addEventListener('change', onChange, { signal });
  }

  get systemTheme(): Theme {
    return darkSchemeQuery.matches ? 'dark' : 'light';
  }

  /** Light text means a dark page. */
  get pageTheme(): Theme {
    const lightness = Number.parseFloat(getComputedStyle(this.probe).color.replace('oklab(', ''));
    return lightness > 0.65 ? 'dark' : 'light';
  }
}
