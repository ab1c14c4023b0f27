import { css, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Breakdown, Distribution } from '../engine/generated/inspect.ts';
import '../charts/chart.ts';
import { formatValue } from '../charts/format.ts';
import type { Plot } from '../charts/plot.ts';
import type { Unit } from '../engine/generated/units.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { PollingElement } from './polling-element.ts';
import { inspectorStyles } from './shared.ts';

const WORKLOAD_SCOPE_PREFIX = 'workload:';

/** Histograms of expiration lag and age at eviction, and each workload's metrics, up to the playhead. */
class BreakdownView extends PollingElement<'inspect.getBreakdown'> {
  static override styles = [
    baseStyles,
    inspectorStyles,
    css`
      :host { gap: 0; container-type: inline-size; }
      .histograms { display: grid; grid-template-columns: minmax(0, 1fr); overflow: hidden; border-top: 1px solid var(--line); }
      .histograms:not(:has(*)) { display: none; }
      .histogram { display: grid; grid-template-rows: 1fr auto; padding: 12px 0 10px 16px; box-shadow: 1px 0 var(--line), 0 1px var(--line); }
      .histogram p { padding: 4px 16px 0 0; }
      kf-chart { --height: var(--chart-height, 130px); }
      @container (min-width: 600px) {
        .histograms { grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); }
      }
      .table { padding: 12px 6px 10px; overflow-x: auto; border-top: 1px solid var(--line); outline-offset: -2px; }
      caption { padding: 0 10px 2px; font-weight: 600; text-align: start; }
      th .link { max-width: 18ch; min-height: 24px; font-weight: 500; }
      th .link[aria-pressed="true"] { font-weight: 700; text-decoration: none; }
      tbody > tr > * { padding-block: 3px; }
      tbody tr:last-child > * { border-bottom: 0; }
      thead .number { white-space: normal; word-break: keep-all; }
      @container (max-width: 599px) {
        table, caption, tbody { display: block; }
        thead { display: none; }
        tbody tr { display: grid; grid-template-columns: 1.3fr 1fr 1fr 1fr; align-items: end; margin: 0 10px; padding: 4px 0 6px; }
        tbody tr + tr { border-top: 1px solid var(--line); }
        tbody > tr > * { padding: 0 4px 2px 0; border: 0; }
        tbody th { grid-column: 1 / -1; }
        td.number { text-align: start; }
        td::before { display: block; color: var(--muted); font-size: 11px; line-height: 1.3; white-space: normal; content: attr(data-label); }
      }
    `,
  ];

  protected readonly method = 'inspect.getBreakdown';

  private get workload(): string {
    const { scope = '' } = this.store.view.options;
    return scope.startsWith(WORKLOAD_SCOPE_PREFIX) ? scope.slice(WORKLOAD_SCOPE_PREFIX.length) : '';
  }

  protected createRequest() {
    return { workload: this.workload };
  }

  protected override render() {
    const { answer, store } = this;
    if (!answer) return nothing;
    const { colors } = store.appearance;
    return html`
      <div class="histograms">
        ${this.renderHistogram(answer.expiryLag, this.t('breakdown.expirationLag', 'Expiration lag'), this.t('breakdown.expirationLagAxis', 'Keys by delay from expire time to removal'), colors.dead)}
        ${this.renderHistogram(answer.evictionAge, this.t('breakdown.evictionAge', 'Age at eviction'), this.t('breakdown.evictionAgeAxis', 'Keys by time from last write to eviction'), colors.evicted)}
      </div>
      ${answer.rows.length > 1 ? this.renderTable(answer) : nothing}
    `;
  }

  /** The run's name if there are several runs, and the selected workload. */
  private get note(): string | undefined {
    const runs = this.store.runs.list;
    const selectedIndex = this.store.runs.selectedIndex;
    const run = runs.length > 1 ? this.store.scenarioText.formatRunName(runs[selectedIndex].name) : '';
    return [run, this.workload].filter(Boolean).join(' · ') || undefined;
  }

  private renderHistogram(distribution: Distribution | null, title: string, label: string, color: string) {
    if (!distribution?.counts.length) return nothing;
    const { edges, counts, median, p99, max } = distribution;
    const createPlot = (): Plot => ({
      title,
      note: this.note,
      unit: 'count',
      xUnit: 'ms',
      xLog: true,
      x: counts.map((_, i) => Math.sqrt(edges[i] * edges[i + 1])),
      range: [edges[0], edges[counts.length]],
      lines: [
        {
          label,
          color,
          style: 'bars',
          values: counts.map((count) => count || Number.NaN),
          current: counts.reduce((sum, count) => sum + count),
        },
      ],
    });
    const times = [median, p99, max].map((time) => formatValue(time, 'ms'));
    return html`<div class="histogram">
      <kf-chart .store=${this.store} .plot=${guard([distribution, title, color], createPlot)}></kf-chart>
      <p class="muted small">${this.t('breakdown.percentiles', 'Median {0}, p99 {1}, max {2}.', ...times)}</p>
    </div>`;
  }

  private renderTable({ rows }: Breakdown) {
    const { store, workload } = this;
    const allColumns: [metric: string, label: string, Unit][] = [
      ['keys', this.t('breakdown.keys', 'Keys'), 'count'],
      ['bytes', this.t('common.memory', 'Memory'), 'bytes'],
      ['dead_share', this.t('keyState.dead', 'Dead'), 'share'],
      ['hit_rate', this.t('breakdown.hitRate', 'Hit rate since the start'), 'share'],
      ['expired_on_read', this.t('keyState.expiredOnRead', 'Expired on read'), 'count'],
      ['expired_by_sweep', this.t('keyState.activelyExpired', 'Actively expired'), 'count'],
      ['evicted_keys', this.t('keyState.evicted', 'Evicted'), 'count'],
      ['rejected_writes', this.t('breakdown.rejectedWrites', 'Rejected writes'), 'count'],
    ];
    const columns = allColumns.filter(([metric]) =>
      rows.some(({ figures: metrics }) => (metric === 'rejected_writes' ? metrics[metric] : metric in metrics)),
    );
    const renderRow = ({ name, figures: metrics }: Breakdown['rows'][0]) => html`<tr>
      <th scope="row">
        <button class="link" aria-pressed=${name === workload} title=${this.t('breakdown.showOnCharts', 'Show it on the charts')}
          @click=${() => store.view.update({ scope: name && WORKLOAD_SCOPE_PREFIX + name })}>${name || this.t('breakdown.all', 'All')}</button>
      </th>
      ${columns.map(([metric, label, unit]) => html`<td class="number" data-label=${label}>${formatValue(metrics[metric], unit)}</td>`)}
    </tr>`;
    const run =
      store.runs.list.length > 1
        ? html`<span class="badge">${this.store.scenarioText.formatRunName(store.runs.list[store.runs.selectedIndex].name)}</span>`
        : nothing;
    return html`<div class="table">
      <table>
        <caption>${this.t('breakdown.title', 'By workload')} ${run}</caption>
        <thead><tr>
          <th scope="col">${this.t('breakdown.workload', 'Workload')}</th>
          ${columns.map(([, label]) => html`<th scope="col" class="number">${label}</th>`)}
        </tr></thead>
        <tbody>${rows.map(renderRow)}</tbody>
      </table>
    </div>`;
  }
}

customElements.define('kf-breakdown', BreakdownView);
