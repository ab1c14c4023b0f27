import { css, html, nothing } from 'lit';
import { formatClock } from '../charts/format.ts';
import '../compare/metrics-table.ts';
import { describeSelection } from '../share/selection.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';
import type { Format } from './files.ts';
import { downloadReport, isAtStart } from './report.ts';
import { ReportTask } from './report-task.ts';

/** The metrics table, and buttons that download the samples and charts. */
class ExportDialog extends StoreElement {
  static override storeEvents = ['change' as const, 'frame' as const];

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, auto); gap: 14px; min-width: min(520px, 100%); max-width: 100%; }
      .row p { flex: 1 1 200px; }
    `,
  ];

  private readonly reportTask = new ReportTask(this);

  protected override render() {
    const { store } = this;
    const selection = describeSelection(store);
    const isFinished = store.player.state === 'finished';
    const renderButton = (format: Format, label: string) =>
      html`<button @click=${() => this.saveFile(format)}>${icon('download')}${label}</button>`;
    return html`
      <div class="row">${renderButton('csv', this.t('export.csv', 'Samples as CSV'))}${renderButton('json', this.t('export.json', 'Samples as JSON'))}${renderButton('svg', this.t('export.svg', 'Charts as SVG'))}</div>
      ${this.reportTask.renderProgress()}
      <div class="row">
        <p class="muted">${this.describeTimeRange()}
          ${selection && this.t('export.selection', 'The CSV and the SVG are limited to: {0}.', selection)}</p>
        ${isFinished || store.current.driver ? nothing : html`<button @click=${() => store.player.seek(store.player.duration)}>${this.t('playback.runToEnd', 'Run to the end')}</button>`}
      </div>
      <kf-metrics-table .store=${store}></kf-metrics-table>
    `;
  }

  private describeTimeRange(): string {
    const { player } = this.store;
    const [now, end] = [player.now, player.duration].map((time) => formatClock(time));
    if (isAtStart(this.store))
      return this.t('export.notStarted', 'The files cover the whole run, {0}. The table is at 0:00.', end);
    return player.state === 'finished'
      ? this.t('export.wholeRun', 'These cover the whole run, {0}.', now)
      : this.t('export.partialRun', 'These cover the run up to {0} of {1}.', now, end);
  }

  private async saveFile(format: Format): Promise<void> {
    const content = await this.reportTask.buildReport(format);
    if (!content) return;
    downloadReport(this.store, format, content);
    this.store.panels.close('export');
  }
}

customElements.define('kf-export', ExportDialog);
