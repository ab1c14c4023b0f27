import { css, html, nothing } from 'lit';
import type { Row } from '../engine/generated/report.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { bestCellStyles, TableElement } from './table-element.ts';

/** Every metric of every run. */
class MetricsTable extends TableElement {
  static override styles = [
    baseStyles,
    bestCellStyles,
    css`
      :host { display: block; min-width: 0; }
      div { max-height: 58dvh; overflow: auto; border: 1px solid var(--line); border-radius: var(--radius); }
      table { border-collapse: separate; border-spacing: 0; font-size: 12px; }
      th, td { padding: 4px 10px; }
      th { position: sticky; left: 0; background: var(--surface); }
      thead th { top: 0; z-index: 1; padding-block: 7px; color: var(--ink); font-weight: 600; }
      thead th:first-child { z-index: 2; }
      th[scope="row"] { min-width: 130px; font-weight: 400; }
      th[scope="rowgroup"] { background: var(--page); }
      th[scope="rowgroup"] span { position: sticky; left: 10px; }
      small { display: block; color: var(--muted); font-size: 11px; }
      td { vertical-align: top; }
    `,
  ];

  protected override readonly minRunCount = 1;

  protected override render() {
    if (!this.table) return nothing;
    const { runs, rows } = this.table;
    const groups = [...new Set(rows.map(({ group }) => this.formatMessage(group)))];
    return html`<div tabindex="0" role="group" aria-label=${this.t('compare.allMetrics', 'All metrics')}><table>
      <thead ?hidden=${runs.length === 1}>
        <tr><th scope="col">${this.t('compare.metric', 'Metric')}</th>${runs.map((name) => html`<th scope="col" class="number">${this.store.scenarioText.formatRunName(name)}</th>`)}</tr>
      </thead>
      ${groups.map(
        (group) => html`<tbody>
          <tr><th scope="rowgroup" colspan=${runs.length + 1}><span class="eyebrow">${group}</span></th></tr>
          ${rows.filter((row) => this.formatMessage(row.group) === group).map((row) => this.renderRow(row))}
        </tbody>`,
      )}
    </table></div>`;
  }

  private renderRow({ label, estimate, cells }: Row) {
    return html`<tr>
      <th scope="row">${this.formatMessage(label)} ${estimate ? html`<span class="badge">${this.t('common.estimate', 'estimate')}</span>` : nothing}</th>
      ${cells.map((cell) => this.renderCell(cell))}
    </tr>`;
  }
}

customElements.define('kf-metrics-table', MetricsTable);
