import { css, html } from 'lit';

/** Styles shared by the inspector's panels. */
export const inspectorStyles = css`
  :host { --alive: color-mix(in srgb, var(--live) 68%, var(--surface));
    display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; align-content: start; }
  ol, ul { margin: 0; padding: 0; list-style: none; }
  .small { font-size: 12px; }
  .bar { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 4px 8px; }
  button.link { display: block; flex: 0 1 auto; max-width: 100%; min-height: 0; padding: 0; overflow: hidden; border: 0;
    border-radius: 2px; background: none; font-weight: 400; text-align: start; text-overflow: ellipsis;
    text-decoration: underline var(--edge); text-underline-offset: 3px; }
  /* Long key names differ in their suffixes, so the start is truncated. */
  button.key { direction: rtl; }
  button.link:enabled:hover { background: none; color: var(--focus); text-decoration-color: currentColor; }
`;

/** The detail of a "key-history" event. */
export interface KeyReference {
  name: string;
  db?: number;
}

export function requestKeyHistory(source: EventTarget, detail: KeyReference): void {
  source.dispatchEvent(new CustomEvent('key-history', { detail, bubbles: true, composed: true }));
}

/** Renders a key's name as a button that opens its history. */
export function renderKeyLink(key: KeyReference) {
  const handleClick = (event: Event) => requestKeyHistory(event.target as EventTarget, key);
  return html`<button class="link key mono" title=${key.name} @click=${handleClick}><bdo dir="ltr">${key.name}</bdo></button>`;
}

export const renderSwatch = (color: string) => html`<span class="swatch" .style=${`--color: ${color}`}></span>`;
