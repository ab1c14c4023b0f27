import { css, html, nothing } from 'lit';
import type { Options } from '../engine/generated/trace.ts';
import type { Message } from '../engine/message.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import type { Feed } from './feed.ts';
import { SummaryTask } from './summary.ts';

/** The part of a TraceDriver that the panel reads. */
interface ReplaySource {
  readonly file: File;
  readonly options: Options;
  readonly visibleFeeds: Feed[];
}

/** Replaces the workloads form during a replay. It shows the progress, the notices and the available actions. */
class ReplayPanel extends StoreElement {
  static override storeEvents = ['change' as const, 'frame' as const];
  static override properties = { summary: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; padding-bottom: 4px; overflow-wrap: anywhere; }
      b { font-weight: 600; }
      .row { gap: 6px; }
      progress { flex: 1; width: 0; }
      ul { display: grid; gap: 6px; margin: 0; padding: 0; list-style: none; }
      ul:empty { display: none; }
      li, .comparison { padding-left: 10px; border-left: 3px solid var(--edge); }
      li, p { font-size: 12px; }
      li::first-letter, .comparison::first-letter { text-transform: uppercase; }
      .summary { gap: 8px; justify-items: start; padding-top: 10px; border-top: 1px solid var(--line); }
      .summary .row { justify-self: stretch; }
    `,
  ];

  declare driver: ReplaySource;
  declare private summary?: SummaryTask;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (!this.summary?.result) this.discardSummary();
  }

  protected override willUpdate(): void {
    if (this.summary && this.summary.source !== this.store.current.scenario) this.discardSummary();
  }

  protected override render() {
    const { store, driver } = this;
    const feeds = driver.visibleFeeds;
    const isReading = store.player.state !== 'finished' && store.player.state !== 'error';
    const progress = feeds.reduce((sum, feed) => sum + feed.progress / feeds.length, 0);
    const { totals, notices = [] } = feeds[store.runs.selectedIndex]?.state ?? {};
    const leave = () => store.editor.leaveReplay();
    return html`
      <p class="muted">${this.t('replay.panelHelp', 'The file is replayed on an empty server with the settings below. It stays on this machine, and out of links.')}</p>
      ${isReading ? this.renderProgress(progress, leave) : nothing}
      ${totals ? html`<p><b>${this.formatMessage(totals)}</b></p>` : nothing}
      <ul aria-live="polite">${notices.map((notice) => html`<li>${this.formatMessage(notice)}</li>`)}</ul>
      <div class="row">
        <button @click=${() => store.panels.openDialog('trace', { file: driver.file, options: driver.options })}>${this.t('replay.editOptions', 'Replay options')}</button>
        ${isReading ? nothing : html`<button @click=${leave}>${this.t('replay.close', 'Close the replay')}</button>`}
      </div>
      <div class="stack summary">${this.renderSummary()}</div>
    `;
  }

  private renderProgress(fraction: number, cancel: () => unknown) {
    return html`<div class="row">
      <progress aria-label=${this.t('common.progress', 'Progress')} value=${fraction}></progress>
      <button @click=${cancel}>${this.t('common.cancel', 'Cancel')}</button>
    </div>`;
  }

  private renderSummary() {
    const { summary } = this;
    if (!summary) {
      return html`<p class="muted">${this.t('replay.summarizeHelp', 'To share this traffic, summarize it as a scenario: rates, sizes and TTLs, without names or values.')}</p>
        <button @click=${this.summarize}>${this.t('replay.summarize', 'Summarize as a scenario')}</button>`;
    }
    if (!summary.result) return this.renderProgress(summary.progress, this.discardSummary);
    const { scenario, comparison } = summary.result;
    return html`<p class="comparison" role="status">${this.formatMessage(comparison)}</p>
      <button class="primary" @click=${() => this.store.editor.load({ scenario: { ...scenario, title: this.t('replay.summaryTitle', 'Trace summary') } })}>${this.t('common.openScenario', 'Open the scenario')}</button>`;
  }

  private async summarize(): Promise<void> {
    const summary = new SummaryTask(this.store.current.scenario, () => this.requestUpdate());
    this.summary = summary;
    await summary.run(this.driver.file, this.driver.options).catch((error: Message) => {
      if (this.summary !== summary) return; // it was cancelled
      this.discardSummary();
      this.store.notices.showError(error);
    });
  }

  private discardSummary(): void {
    this.summary?.cancel();
    this.summary = undefined;
  }
}

customElements.define('kf-replay', ReplayPanel);
