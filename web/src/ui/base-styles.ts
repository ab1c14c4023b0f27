import { css } from 'lit';

/**
 * Styles of native elements, shared by every component. Classes: `primary`, `quiet` and `icon`
 * on buttons; `segmented` on a group of aria-pressed buttons; `row`, `stack`, `muted`, `mono`,
 * `eyebrow`, `badge`, `swatch` (coloured by --color), `number` on table cells, `visually-hidden`.
 */
export const baseStyles = css`
  *, *::before, *::after { box-sizing: border-box; }
  * { scrollbar-width: thin; scrollbar-color: var(--edge) transparent; }
  [hidden] { display: none !important; }
  :focus-visible { outline: 2px solid var(--focus); outline-offset: 1px; }
  h1, h2, h3, h4, p, figure, dl, dd, pre { margin: 0; }
  h2 { font-size: 15px; font-weight: 600; }
  h3, h4 { font-size: 13px; font-weight: 600; }
  a { color: var(--focus); }
  code, pre, kbd, .mono { font-family: var(--mono); font-size: 12px; font-variant-ligatures: none; }
  kbd { padding: 1px 6px; border: 1px solid var(--edge); border-bottom-width: 2px; border-radius: 4px; }
  svg.glyph { flex: none; width: 16px; height: 16px; fill: none; stroke: currentColor; stroke-width: 1.5;
    stroke-linecap: round; stroke-linejoin: round; }

  button, select, textarea, input, .button { font: inherit; color: inherit; }
  button, .button, select, textarea, input:not([type="range"], [type="checkbox"], [type="radio"], [type="file"]) {
    min-width: 0; min-height: var(--control); padding: 0 9px;
    border: 1px solid var(--edge); border-radius: var(--radius); background-color: var(--surface);
  }
  textarea { padding: 8px 10px; font: 12px / 1.55 var(--mono); font-variant-ligatures: none; resize: vertical; }
  ::placeholder { color: var(--muted); opacity: 1; }
  [aria-invalid="true"] { border-color: var(--danger) !important; }
  :disabled { opacity: 0.45; cursor: default; }

  button, .button { display: inline-flex; flex: none; align-items: center; justify-content: center; gap: 6px;
    padding: 0 11px; font-weight: 500; text-decoration: none; white-space: nowrap; cursor: pointer;
    transition: background-color 0.12s; }
  button:enabled:hover, .button:hover, select:enabled:hover { background-color: var(--sunken); }
  .quiet, select.quiet { border-color: transparent; background-color: transparent; }
  .quiet[aria-pressed="true"], .quiet[aria-expanded="true"] { background-color: var(--sunken); }
  .icon { width: var(--control); padding: 0; }
  .primary { border-color: var(--ink); background-color: var(--ink); color: var(--surface); }
  button.primary:enabled:hover { background-color: color-mix(in srgb, var(--ink) 82%, var(--surface)); }

  select { appearance: none; padding-right: 24px; text-overflow: ellipsis; cursor: pointer;
    background-image: linear-gradient(45deg, transparent 50%, var(--muted) 50%), linear-gradient(135deg, var(--muted) 50%, transparent 50%);
    background-position: right 13px center, right 9px center; background-size: 4px 4px; background-repeat: no-repeat; }
  option, optgroup { background: var(--surface); color: var(--ink); }

  .segmented { display: inline-flex; padding: 2px; border-radius: calc(var(--radius) + 1px); background: var(--sunken); }
  .segmented button { flex: 1 1 auto; min-height: calc(var(--control) - 6px); padding: 0 9px; border: 0;
    border-radius: calc(var(--radius) - 1px); background: none; color: var(--muted); font-size: 12px; }
  .segmented button[aria-pressed="true"], .segmented button[aria-pressed="true"]:enabled:hover {
    background: var(--raised); color: var(--ink); box-shadow: 0 0 0 1px var(--line), 0 1px 2px #0000001a; }

  input[type="checkbox"], input[type="radio"], progress { accent-color: var(--ink); }
  input[role="switch"] { appearance: none; flex: none; width: 30px; height: 18px; margin: 0; border-radius: 9px; cursor: pointer;
    background: radial-gradient(circle, var(--surface) 6.5px, transparent 7.5px) 0 0 / 18px 18px no-repeat var(--overhead);
    transition: background 0.12s; }
  input[role="switch"]:checked { background-color: var(--ink); background-position: 12px 0; }

  /* --filled, a percentage, darkens the track up to the thumb. */
  input[type="range"] { appearance: none; width: 100%; min-width: 0; height: 20px; margin: 0; cursor: pointer;
    background: linear-gradient(to right, var(--ink) var(--filled, 0%), var(--edge) 0) center / 100% 2px no-repeat; }
  input[type="range"]::-webkit-slider-thumb { appearance: none; width: 14px; height: 14px;
    border: 2px solid var(--ink); border-radius: 50%; background: var(--surface); }
  input[type="range"]::-moz-range-thumb { box-sizing: border-box; width: 14px; height: 14px;
    border: 2px solid var(--ink); border-radius: 50%; background: var(--surface); }

  table { width: 100%; border-collapse: collapse; }
  th, td { padding: 6px 10px; border-bottom: 1px solid var(--line); text-align: start; }
  thead th { color: var(--muted); font-size: 12px; font-weight: 500; vertical-align: bottom; }
  tbody th { font-weight: 500; }
  .number { text-align: end; white-space: nowrap; }

  .row { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
  .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; align-content: start; }
  .muted { color: var(--muted); }
  .eyebrow { color: var(--muted); font-size: 11px; font-weight: 600; letter-spacing: 0.05em; text-transform: uppercase; }
  .badge { padding: 0 6px; border-radius: 4px; background: var(--sunken); color: var(--muted); font: 500 11px / 18px var(--sans); white-space: nowrap; }
  .swatch { display: inline-block; flex: none; width: 9px; height: 9px; border-radius: 2px; background: var(--color); }
  .swatch.line, .swatch.dashed { width: 12px; height: 2px; border-radius: 0; }
  .swatch.dashed { background: linear-gradient(to right, var(--color) 5px, transparent 0 7px, var(--color) 0); }
  .visually-hidden { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }

  @media (prefers-reduced-motion: reduce) {
    *, *::before, *::after { animation: none !important; transition: none !important; }
  }
`;
