import { css, html, nothing } from 'lit';
import type { Definition, Value } from '../engine/generated/lesson.ts';
import type { Store } from '../state/store.ts';

/** Shown for a value that the run cannot provide. */
export const MISSING_VALUE = '–';

interface Column {
  heading?: string;
  note?: string;
  values: Record<string, Value>;
}

/** Renders one row for each measurement, with its time window, scope and run, and one column for each scenario. */
export function renderMeasurementTable(store: Store, definitions: Definition[], columns: Column[]) {
  const { translator } = store.appearance;
  const renderRow = ({ name, terms, window, runName, isExactLru, isEstimate }: Definition, index: number) => {
    const scopes = new Set(terms.flatMap(({ scope }) => (scope ? translator.formatMessage(scope) : [])));
    const run = isExactLru
      ? translator.t('measurement.exactLru', 'exact LRU, not on the charts')
      : runName && translator.t('measurement.run', 'run {0}', store.scenarioText.formatRunName(runName));
    const details = [
      window && translator.formatMessage(window),
      [...scopes].join(' / '),
      run,
      isEstimate && translator.t('common.estimate', 'estimate'),
    ];
    return html`<tr data-measurement=${name}>
      <th scope="row"><span class="row-number">${index + 1}</span>${terms.map(({ metric }) => translator.formatMessage(metric)).join(' / ')}
        <small>${details.filter(Boolean).join(' · ')}</small></th>
      ${columns.map(({ values }) => html`<td class="number">${values[name]?.text ?? MISSING_VALUE}</td>`)}
    </tr>`;
  };
  return html`<table class="measurements" aria-label=${translator.t('measurement.title', 'Measurements')}>
    <thead><tr>
      <th scope="col">${translator.t('measurement.measurement', 'Measurement')}</th>
      ${columns.map(({ heading, note }) => html`<th scope="col">${heading ?? translator.t('measurement.value', 'Value')}${note ? html`<small>${note}</small>` : nothing}</th>`)}
    </tr></thead>
    <tbody>${definitions.map(renderRow)}</tbody>
  </table>`;
}

export const measurementTableStyles = css`
  .measurements { font-size: 12.5px; line-height: 1.35; }
  .measurements :is(th, td) { padding: 5px 0 5px 10px; vertical-align: top; }
  .measurements th:first-child { position: relative; padding-left: 20px; overflow-wrap: anywhere; }
  .measurements thead th + th { text-align: end; }
  .measurements small { display: block; color: var(--muted); font-size: 11.5px; font-weight: 400; }
  .measurements .row-number { position: absolute; left: 0; color: var(--muted); font-weight: 400; }
`;
