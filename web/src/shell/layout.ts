import { css } from 'lit';

/** One column on a phone and two on a tablet. On a desktop, three columns fill the viewport and scroll independently. */
export const layout = css`
  :host { --bar: calc(var(--control) + 16px); --transport-height: calc(2 * var(--control) + 18px); --console-height: 39px;
    display: flex; flex-direction: column; min-height: 100dvh; background: var(--page); }
  .toolbar { position: sticky; top: 0; z-index: 2; display: flex; align-items: center; gap: 12px;
    padding: 7px 12px 7px 16px; border-block: 1px solid var(--line); background: var(--surface); }
  kf-transport { flex: 1; }
  .columns { display: flex; flex: 1; flex-direction: column; }
  .columns > * { position: relative; min-width: 0; outline-offset: -2px; }
  .side { grid-area: side; }
  .side > header { display: flex; align-items: center; justify-content: space-between; padding: 10px 10px 4px 16px; }
  .handle { display: none; }
  .panel { padding: 4px 16px 20px; }
  main { grid-area: run; background: var(--surface); }
  .summary { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; padding: 11px 16px 12px; border-bottom: 1px solid var(--line); }
  .summary:not(:has(*)) { display: none; }
  .inside { grid-area: inside; display: grid; gap: 16px; align-content: start; grid-template-columns: minmax(0, 1fr);
    padding: 14px 16px; border-block: 1px solid var(--line); }
  .inside:not(:has(*)) { display: none; }
  .console { position: sticky; bottom: 0; z-index: 2; }
  .notices { position: fixed; z-index: 3; bottom: calc(var(--console-height) + 17px); left: 50%; width: max-content; max-width: min(640px, 100vw - 24px);
    transform: translateX(-50%); --notice-shadow: var(--shadow); }
  .drop { position: fixed; inset: 12px; z-index: 4; display: grid; place-items: center; padding: 24px; pointer-events: none;
    border: 2px dashed var(--ink); border-radius: 12px; background: color-mix(in srgb, var(--surface) 92%, transparent); font-size: 18px; }

  @media (max-width: 719px) {
    .toolbar { display: contents; }
    .notices { bottom: calc(var(--console-height) + 53px); }
    /* The side column is a bottom sheet above the console. Together they leave room for the transport and one chart. */
    .columns .side { position: sticky; bottom: var(--console-height); z-index: 2; order: 1;
      max-height: max(56dvh - var(--console-height), 45px); overflow-y: auto; overscroll-behavior: contain; scroll-padding-top: 44px;
      border-top: 1px solid var(--edge); background: var(--page); box-shadow: 0 -4px 16px #0000001a; --question-position: sticky; }
    /* The content keeps its layout, and so its scroll position. */
    .columns .side.folded { max-height: 45px; overflow: hidden; }
    .folded > div { visibility: hidden; }
    .side .handle { position: sticky; top: 0; z-index: 1; display: flex; justify-content: space-between; width: 100%; min-height: 44px;
      padding: 0 16px; border: 0; border-radius: 0; background: var(--page); font-weight: 600; outline-offset: -2px; }
    .side > header { position: sticky; top: 0; z-index: 1; padding: 0 8px 0 0; background: var(--page); }
    .side h2 { flex: 1; }
    .side h2 span { display: none; }
    .handle svg { rotate: -90deg; }
    .handle[aria-expanded="true"] svg { rotate: 90deg; }
    kf-differences, kf-charts { scroll-margin-top: var(--transport-height); }
    .side:not(.folded) + main { --lead-height: 72px; --lead-min-height: calc(44dvh - var(--transport-height)); }
    /* The lead chart is first, so that a summary of varying height never moves it behind the sheet. */
    .with-lesson main { display: flex; flex-direction: column; min-height: 100dvh; }
    .with-lesson main > :not(kf-charts) { order: 1; }
    kf-transport { position: sticky; top: 0; z-index: 2; flex: none; border-top: 1px solid var(--line); }
    kf-transport, kf-view-bar { padding: 6px 12px 6px 16px; border-bottom: 1px solid var(--line); background: var(--surface); }
  }
  @media (min-width: 720px) and (max-width: 1000px) {
    :host { --bar: calc(2 * var(--control) + 20px); }
    .toolbar { flex-wrap: wrap; justify-content: flex-end; gap: 4px; }
    kf-transport { flex-basis: 100%; }
  }
  @media (min-width: 720px) {
    .columns { display: grid; grid-template: "side run" "side inside" 1fr / var(--side-width, 292px) minmax(0, 1fr); }
    .columns.with-panel { --side-width: clamp(320px, 27vw, 420px); }
    .columns .side { position: sticky; top: var(--bar); align-self: start; max-height: calc(100dvh - var(--bar) - var(--console-height)); overflow-y: auto; scroll-padding-bottom: 110px; }
    main, .inside { border-left: 1px solid var(--line); }
  }
  @media (min-width: 1160px) and (min-height: 560px) {
    :host { height: 100dvh; }
    .columns { min-height: 0; grid-template: "side run inside" minmax(0, 1fr) / var(--side-width, 300px) minmax(0, 1fr) auto; }
    .columns > * { overflow-y: auto; }
    .columns .side { position: relative; top: 0; align-self: stretch; max-height: none; }
    .toolbar { gap: 20px; }
    main { --lead-height: clamp(150px, 22vh, 300px); --chart-height: clamp(104px, 13vh, 170px); }
    .inside { width: clamp(344px, 24vw, 440px); border: 0; border-left: 1px solid var(--line); }
  }
`;
