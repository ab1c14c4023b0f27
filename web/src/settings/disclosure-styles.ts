import { css } from 'lit';

/** Disclosure rows, and the list of controls inside one. */
export const disclosureStyles = css`
  summary { display: flex; align-items: center; gap: 6px; min-height: calc(var(--control) + 4px); list-style: none; cursor: pointer; outline-offset: -2px !important; }
  summary::-webkit-details-marker { display: none; }
  summary svg.glyph { width: 12px; height: 12px; color: var(--muted); transition: rotate 0.12s; }
  details[open] > summary svg.glyph { rotate: 90deg; }
  summary b { overflow: hidden; font-weight: 600; text-overflow: ellipsis; white-space: nowrap; }
  .summary-text { flex: 1; overflow: hidden; color: var(--muted); font-size: 12px; text-align: end; text-overflow: ellipsis; white-space: nowrap; }
  .overridden { box-shadow: inset 3px 0 var(--dead); padding-left: 8px; color: var(--ink); }
  details[open] > summary .overridden { display: none; }
  .fields { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; }
  .more > summary { min-height: calc(var(--control) - 6px); color: var(--muted); font-size: 12px; }
  .nested { padding-left: 10px; border-left: 2px solid var(--line); }
  .small { min-height: calc(var(--control) - 4px); padding: 0 8px; font-size: 12px; }
`;
