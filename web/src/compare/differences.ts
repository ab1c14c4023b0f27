import { css, html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { Row } from '../engine/generated/report.ts';
import { getOrdinalStroke } from '../state/palette.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { getNextSortOrder, type SortOrder, sortRunIndexes } from './sort-order.ts';
import { bestCellStyles, TableElement } from './table-element.ts';

/** The metrics that best distinguish runs, in order of priority. */
const keyMetricIds = [
  'hit_rate',
  'stale_hit_share',
  'response_mean_ms',
  'used_memory_rss',
  'dead_bytes_mean',
  'rejected_writes',
  'evicted_keys',
  'stall_max_us_peak',
  'used_memory_peak',
  'cpu_sweep_share',
  'bookkeeping_bytes_peak',
  'expiry_lag_p50_s',
  'expired_keys',
];
// A metric column holds the value and its change.
const NAME_COLUMN_WIDTH_PX = 150;
const METRIC_COLUMN_WIDTH_PX = 124;

/** How the variants differ from the base run. It is also the charts' legend, and selects a single run to show. */
class Differences extends TableElement {
  static override properties = {
    hidesAllMetrics: { attribute: false },
    maxColumns: { state: true },
    sortOrder: { state: true },
  };

  static override styles = [
    baseStyles,
    bestCellStyles,
    css`
      :host { display: block; min-width: 0; }
      :host([hidden]) { display: none; }
      div { position: relative; overflow-x: auto; }
      table { font-size: 12px; }
      th, td { padding: 0 0 0 10px; }
      thead th { padding-bottom: 5px; font-size: 11px; line-height: 1.25; }
      thead .number { min-width: 92px; white-space: normal; word-break: keep-all; }
      th:first-child { padding-left: 0; }
      th button { justify-content: flex-start; vertical-align: middle; min-height: 24px; padding: 0 7px; font-size: 12px; text-align: start; }
      th button span:last-child { max-width: 200px; overflow: hidden; text-overflow: ellipsis; }
      thead button { color: var(--ink); }
      thead .number button { justify-content: flex-end; gap: 3px; max-width: 100%; padding: 0; color: inherit; font-size: inherit; text-align: end; white-space: normal; }
      thead [aria-sort] { color: var(--ink); }
      .sort-indicator { flex: none; width: 1em; }
      .best-run { background: var(--page); }
      .best-run .badge { vertical-align: middle; background: var(--ink); color: var(--surface); }
      tbody th { white-space: nowrap; }
      .override { display: block; max-width: 260px; padding: 0 7px 3px 25px; color: var(--muted); font-size: 11px; font-weight: 400; white-space: normal; }
      tbody tr:last-child > * { border: 0; }
      small { display: inline-block; width: 50px; padding-left: 6px; text-align: start; color: var(--muted); font-size: 11px; }
      td:not(:has(small)), thead .number { padding-right: 50px; }
      .all-metrics { min-height: 24px; margin-top: 2px; padding: 0 7px; color: var(--focus); font-size: 12px; }
    `,
  ];

  protected override readonly minRunCount = 2;
  /** The number of metric columns that fit the element's width. */
  declare private maxColumns: number;
  declare private sortOrder?: SortOrder;
  /** Omits the button that opens the page's dialog of all metrics. */
  declare hidesAllMetrics?: boolean;

  constructor() {
    super();
    new ResizeObserver(([{ contentRect }]) => {
      this.maxColumns = Math.max(Math.floor((contentRect.width - NAME_COLUMN_WIDTH_PX) / METRIC_COLUMN_WIDTH_PX), 2);
    }).observe(this);
  }

  protected override render() {
    const { store, table, sortOrder } = this;
    this.hidden = JSON.stringify(table?.runs) !== JSON.stringify(store.current.loaded.runNames);
    if (!table || this.hidden) return nothing;
    const sortedMetric = table.rows.find(({ id }) => id === sortOrder?.metricId);
    const columns = this.selectColumns(table.rows, sortedMetric);
    const runIndexes =
      sortedMetric && sortOrder ? sortRunIndexes(sortedMetric, sortOrder.direction) : table.runs.keys();
    const rankedMetric = sortedMetric ?? columns.find(({ cells }) => cells.some((cell) => cell.isBest));
    return html`
      <div tabindex="0" role="group" aria-label=${this.t('compare.differences', 'Differences')}><table>
        <thead><tr>
          <th scope="col"><button class="quiet" aria-pressed=${store.view.isOverlay} @click=${() => store.view.showRun()}>${this.t('compare.allRuns', 'All runs')}</button></th>
          ${repeat(
            columns,
            ({ id }) => id,
            (metric) => this.renderHeading(metric),
          )}
        </tr></thead>
        <tbody>${repeat(
          runIndexes,
          (index) => index,
          (index) => this.renderRun(table.runs[index], index, columns, rankedMetric),
        )}</tbody>
      </table></div>
      ${this.hidesAllMetrics ? nothing : html`<button class="quiet all-metrics" @click=${() => store.panels.openDialog('export')}>${this.t('compare.allMetrics', 'All metrics')}</button>`}
    `;
  }

  /** Prefers the metrics in which the runs differ, and always includes `sortedMetric`. */
  private selectColumns(metrics: Row[], sortedMetric?: Row): Row[] {
    const keyMetrics = keyMetricIds.flatMap((id) => metrics.find((metric) => metric.id === id) ?? []);
    const differingMetrics = keyMetrics.filter((metric) => metric.differs);
    const columns = (differingMetrics.length ? differingMetrics : keyMetrics).slice(0, this.maxColumns);
    return !sortedMetric || columns.includes(sortedMetric)
      ? columns
      : [...columns.slice(0, this.maxColumns - 1), sortedMetric];
  }

  private renderHeading(metric: Row) {
    const direction = this.sortOrder?.metricId === metric.id ? this.sortOrder.direction : undefined;
    const titles = {
      higher: this.t('compare.sortHigher', 'Sort by this metric; higher is better'),
      lower: this.t('compare.sortLower', 'Sort by this metric; lower is better'),
    };
    const sortRuns = () => {
      this.sortOrder = getNextSortOrder(this.sortOrder, metric);
    };
    return html`<th scope="col" class="number" aria-sort=${direction ?? nothing}>
      <button class="quiet" title=${metric.better ? titles[metric.better] : this.t('compare.sort', 'Sort by this metric')} @click=${sortRuns}>
        ${this.formatHeading(metric)}<span class="sort-indicator" aria-hidden="true">${direction ? { ascending: '↑', descending: '↓' }[direction] : '↕'}</span>
      </button>
    </th>`;
  }

  private formatHeading({ label, estimate }: Row): string {
    return estimate ? this.t('compare.estimated', '{0} (est.)', this.formatMessage(label)) : this.formatMessage(label);
  }

  /** The run is marked as the best if it has the best value of `rankedMetric`. */
  private renderRun(name: string, index: number, columns: Row[], rankedMetric?: Row) {
    const { store } = this;
    const { color, style } = getOrdinalStroke(store.appearance.theme, index);
    const isOnlyRunShown = !store.view.isOverlay && store.runs.selectedIndex === index;
    const bestLabel =
      rankedMetric?.cells[index].isBest && this.t('compare.bestIn', 'Best: {0}', this.formatHeading(rankedMetric));
    return html`<tr class=${bestLabel ? 'best-run' : ''}>
      <th scope="row">
        <button class="quiet" aria-pressed=${isOnlyRunShown} title=${this.t('compare.showOnly', 'Show only this run')} @click=${() => store.view.showRun(isOnlyRunShown ? undefined : index)}>
          <span class="swatch ${style}" .style=${`--color: ${color}`}></span><span>${this.store.scenarioText.formatRunName(name)}</span>
        </button>
        ${bestLabel ? html`<span class="badge" role="img" aria-label=${bestLabel} title=${bestLabel}>${this.t('compare.best', 'best')}</span>` : nothing}
        ${store.scenarioText.describeRunOverrides(name).map((text) => html`<span class="override">${text}</span>`)}
      </th>
      ${columns.map((row) => this.renderCell(row.cells[index]))}
    </tr>`;
  }
}

customElements.define('kf-differences', Differences);
