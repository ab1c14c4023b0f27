import { css, unsafeCSS } from 'lit';
import { palettes, type Theme } from '../state/palette.ts';

export const sansFont =
  '-apple-system, BlinkMacSystemFont, Inter, "Segoe UI", Roboto, Arial, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif';

const declareColors = (theme: Theme) =>
  unsafeCSS(
    Object.entries(palettes[theme])
      .map(([name, value]) => `--${name}: ${value};`)
      .join(''),
  );

/** Design tokens for a root element, which sets `data-theme` on itself. Its descendants inherit them. */
export const tokens = css`
  :host {
    ${declareColors('light')}
    --sans: ${unsafeCSS(sansFont)};
    --mono: ui-monospace, SFMono-Regular, Menlo, "JetBrains Mono", Consolas, "Liberation Mono", monospace;
    --radius: 6px;
    --control: 30px;
    --shadow: 0 1px 2px #0000000f, 0 12px 36px #00000024;
    color-scheme: light;
    color: var(--ink);
    font: 400 13px / 1.45 var(--sans);
    font-variant-numeric: tabular-nums;
    letter-spacing: normal;
    text-align: start;
    -webkit-font-smoothing: antialiased;
  }
  :host([data-theme="dark"]) {
    ${declareColors('dark')}
    --shadow: 0 0 0 1px #ffffff14, 0 12px 36px #00000099;
    color-scheme: dark;
  }
  @media (pointer: coarse) {
    :host { --control: 38px; }
  }
`;
