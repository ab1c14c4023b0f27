import { css, html } from 'lit';
import type { Value } from '../engine/generated/lesson.ts';

/** Renders the `code` spans of `text`, and replaces each {metric} placeholder with its value in `values`. */
export function renderRichText(text: string, values?: Record<string, Value>) {
  return text.split(/(`[^`]+`|\{[\w.-]+\})/).map((part) => {
    if (part.startsWith('`')) return html`<code>${part.slice(1, -1)}</code>`;
    if (part.startsWith('{')) return html`<b class="metric">${values?.[part.slice(1, -1)]?.text ?? '…'}</b>`;
    return part.replace(/(?<=\d) (?=m?s\b|MB\b)/g, '\u00a0');
  });
}

export const richTextStyles = css`
  :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; }
  p { max-width: 68ch; font-size: 14px; line-height: 1.6; }
  code { padding: 1px 4px; border-radius: 4px; background: var(--sunken); font-size: 0.88em; overflow-wrap: anywhere; }
  .metric { font-weight: 650; white-space: nowrap; }
  ol { margin: 0; padding: 0; list-style: none; }
  [tabindex="-1"]:focus { outline: none; }
`;
