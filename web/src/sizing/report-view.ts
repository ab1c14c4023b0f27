import { css, html, nothing } from 'lit';
import type { Curve, Recommendation, Report, Table } from '../engine/generated/sizing.ts';
import { downloadFile, type Format } from '../export/files.ts';
import { getLocalization } from '../export/report.ts';
import { StoreElement } from '../ui/store-element.ts';
import '../charts/chart.ts';
import type { Plot } from '../charts/plot.ts';
import { startWorker } from '../engine/client.ts';
import type { Color } from '../state/palette.ts';
import { baseStyles } from '../ui/base-styles.ts';
import type { Search } from './search.ts';

const EXACT_LRU = 'exact LRU';

/** A search's recommendations, its hit rate curve, and the tables of results. */
class ReportView extends StoreElement {
  static override properties = {
    search: { attribute: false },
    report: { attribute: false },
    finished: { attribute: false },
  };
  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; padding-top: 14px; border-top: 1px solid var(--line); }
      .summary { font-size: 15px; font-weight: 500; }
      pre { flex: 1 1 260px; padding: 8px 12px; overflow-wrap: anywhere; white-space: pre-wrap; border-radius: var(--radius); background: var(--sunken); }
      kf-chart { --height: 260px; }
      .scroll { overflow-x: auto; }
      th, td { padding: 4px 10px; }
      tbody th { white-space: nowrap; }
      thead th.number { white-space: normal; }
      .chosen { background: var(--sunken); }
      .chosen > * { font-weight: 600; }
      .export { justify-content: end; }
    `,
  ];

  declare search: Search;
  declare report: Report;
  declare finished: boolean;

  protected override render() {
    const { curve, answers, notices, window: measuredWindow } = this.report;
    const formats: Format[] = curve ? ['csv', 'json', 'svg'] : ['csv', 'json'];
    return html`
      ${answers.map((recommendation) => this.renderRecommendation(recommendation))}
      <div class="muted">
        <p>${this.t('sizing.window', 'Results are {0}.', this.formatMessage(measuredWindow))}</p>
        ${this.search.scenario.variants?.length ? html`<p>${this.t('sizing.baseRunOnly', 'The search uses the base run, not its variants.')}</p>` : nothing}
        ${notices.map((notice) => html`<p>${this.formatMessage(notice)}</p>`)}
      </div>
      ${curve ? html`<kf-chart .store=${this.store} .plot=${this.createPlot(curve)}></kf-chart><p class="muted">${this.formatMessage(curve.summary)}</p>` : nothing}
      ${answers.map(({ table }) => this.renderTable(table, this.t('sizing.candidates', 'Configurations tested')))}
      ${curve ? this.renderTable(curve.table, this.t('sizing.curveTitle', 'Hit rate against maxmemory')) : nothing}
      <div class="row export" ?hidden=${!this.finished}>
        <span class="muted">${this.t('sizing.saveAs', 'Save as')}</span>
        ${formats.map(
          (format) =>
            html`<button type="button" @click=${() => this.saveReport(format)}>${format.toUpperCase()}</button>`,
        )}
      </div>
    `;
  }

  private renderRecommendation({ summary, price, conf, settings }: Recommendation) {
    const lines = conf?.join('\n');
    return html`
      <p class="summary" role="status">${this.formatMessage(summary)} ${price ? this.formatMessage(price) : nothing}</p>
      ${
        lines
          ? html`<div class="row">
              <pre>${lines}</pre>
              <button type="button" @click=${() => this.copyConfig(lines)}>${this.t('sizing.copyConfig', 'Copy for redis.conf')}</button>
              <button type="button" class="primary" @click=${() => this.applySettings(settings)}>${this.t('sizing.apply', 'Run with these settings')}</button>
            </div>`
          : nothing
      }
    `;
  }

  private renderTable({ columns, rows, chosen }: Table, caption: string) {
    if (!rows.length) return nothing;
    // A table that scrolls sideways on a phone must be reachable by keyboard.
    return html`<section class="scroll" tabindex="0" aria-label=${caption}>
      <h3>${caption}</h3>
      <table>
        <thead><tr>${columns.map((column, i) => html`<th scope="col" class=${i ? 'number' : ''}>${this.formatMessage(column)}</th>`)}</tr></thead>
        <tbody>
          ${rows.map(
            ([name, ...cells], i) => html`<tr class=${i === chosen ? 'chosen' : ''} aria-current=${i === chosen}>
              <th scope="row">${this.formatPolicy(name)}</th>${cells.map((cell) => html`<td class="number">${cell}</td>`)}
            </tr>`,
          )}
        </tbody>
      </table>
    </section>`;
  }

  private formatPolicy(name: string): string {
    return name === EXACT_LRU ? this.t('sizing.exactLru', 'exact LRU') : name;
  }

  private createPlot({ sizes, lines }: Curve): Plot {
    return {
      title: this.t('sizing.curveTitle', 'Hit rate against maxmemory'),
      unit: 'share',
      xUnit: 'bytes',
      x: sizes,
      range: [sizes[0] * 0.97, Math.max(...sizes) * 1.04], // leaves space for the last label
      lines: lines.map(({ policy, hitRates, colour: color, style }) => ({
        label: this.formatPolicy(policy),
        color: this.store.appearance.colors[color as Color],
        style,
        values: hitRates.map((hitRate) => hitRate ?? Number.NaN),
      })),
    };
  }

  private async saveReport(format: Format): Promise<void> {
    const worker = await startWorker();
    try {
      const { body } = await worker.call('sizing.writeReport', {
        ...this.search.spec,
        results: this.report.runs,
        format,
        localization: getLocalization(this.store),
      });
      downloadFile(this.store, `sizing.${format}`, new Blob([body]));
    } finally {
      worker.close();
    }
  }

  private async copyConfig(lines: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(`${lines}\n`);
      this.store.notices.showStatus(this.t('sizing.configCopied', 'The redis.conf lines are copied.'));
    } catch {
      this.store.notices.showError(
        this.t('sizing.copyDenied', 'The browser did not allow copying. Select the lines and copy them.'),
      );
    }
  }

  private async applySettings(settings: Recommendation['settings'] = {}): Promise<void> {
    const { store } = this;
    let removedSettings: string[] = [];
    const isApplied = await store.editor.edit(async (draft) => {
      const response = await store.pool.callEngine('sizing.applySettings', { scenario: draft, settings });
      Object.assign(draft, { config: response.scenario.config, events: response.scenario.events });
      removedSettings = response.removedSettings;
    });
    if (!isApplied) return;
    store.panels.close('sizing');
    // The settings are the base run's, and a variant may override them.
    if (store.runs.selectedIndex) store.view.showRun(0);
    store.player.play();
    if (removedSettings.length)
      store.notices.showStatus(
        this.t(
          'sizing.eventsRemoved',
          'Removed the events that set {0}. Undo restores them.',
          removedSettings.join(', '),
        ),
      );
  }
}

customElements.define('kf-sizing-report', ReportView);
