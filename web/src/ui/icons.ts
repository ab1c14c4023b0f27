import { html } from 'lit';

const iconPaths = {
  play: 'M5 3v10l8-5z',
  pause: 'M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z',
  step: 'M3.5 3.5v9l6-4.5zM12.5 3.5v9',
  restart: 'M2.8 8.5a5.3 5.3 0 1 0 1.6-4.3L2.5 6M2.5 2.5V6H6',
  undo: 'M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7',
  redo: 'm10.5 3 3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9',
  close: 'm4 4 8 8M12 4l-8 8',
  check: 'm3.5 8.5 3 3 6-7',
  plus: 'M8 3.5v9M3.5 8h9',
  zoomIn: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3l3.2 3.2M5.2 7h3.6M7 5.2v3.6',
  zoomOut: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3l3.2 3.2M5.2 7h3.6',
  chevron: 'm6 4 4 4-4 4',
  download: 'M8 2.5V10M5 7l3 3 3-3M3 13h10',
  theme: 'M8 2.25a5.75 5.75 0 1 0 0 11.5 5.75 5.75 0 0 0 0-11.5v11.5M8 5.5l3.2-2M8 8.5l5.2-3M8 11.5l5.7-3.3',
  keyboard: 'M1.75 4h12.5v8H1.75zM4.5 6.6h.1M8 6.6h.1M11.4 6.6h.1M5.5 9.5h5',
  book: 'M8 4.5C6.5 3.2 4.5 3 2 3v9c2.5 0 4.5.2 6 1.5 1.5-1.3 3.5-1.5 6-1.5V3c-2.5 0-4.5.2-6 1.5v9',
  external: 'M9.5 2.5h4v4M13.5 2.5l-6 6M11.5 9.5v4h-9v-9h4',
};

/** A decorative 16-pixel icon. The enclosing control provides the accessible name. */
export function icon(name: keyof typeof iconPaths) {
  return html`<svg class="glyph" viewBox="0 0 16 16" aria-hidden="true"><path d=${iconPaths[name]} /></svg>`;
}

/** A button that shows only an icon. */
export function iconButton(name: keyof typeof iconPaths, label: string, onClick: () => unknown, disabled = false) {
  return html`<button type="button" class="quiet icon" aria-label=${label} title=${label} ?disabled=${disabled} @click=${onClick}>${icon(name)}</button>`;
}
