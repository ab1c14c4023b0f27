import { css, html, nothing, type PropertyValues } from 'lit';
import { formatClock, formatValue } from '../charts/format.ts';
import type { HistoryEntry, KeyHistoryResult } from '../engine/generated/inspect.ts';
import type { Message } from '../engine/message.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import { followKeyHistory, type KeyHistoryQuery } from './follow-key-history.ts';
import { inspectorStyles, requestKeyHistory } from './shared.ts';

/** The delay before rerunning after a scenario edit, such as a slider drag. */
const DEBOUNCE_MS = 300;

/** The history of one key. Entries after the playhead are drawn hollow. */
class KeyHistoryView extends StoreElement {
  static override storeEvents = ['change' as const, 'frame' as const];
  static override properties = {
    query: { attribute: false },
    history: { state: true },
    abortController: { state: true },
  };

  static override styles = [
    baseStyles,
    inspectorStyles,
    css`
      form input { flex: 1; width: 0; font-family: var(--mono); font-size: 12px; }
      progress { flex: 1; min-width: 0; height: 6px; }
      .lifetimes { display: grid; grid-template-columns: max-content 11px minmax(0, 1fr); gap: 6px 8px; }
      .lifetimes:not(:has(*)) { display: none; }
      ol, li { display: grid; row-gap: 0; grid-column: 1 / -1; grid-template-columns: subgrid; }
      li { --color: var(--live); --connector: var(--live); line-height: 18px; }
      li .link { align-self: start; height: 24px; padding-bottom: 6px; text-align: end; }
      li > :last-child { padding-bottom: 6px; overflow-wrap: anywhere; }
      .node { position: relative; }
      .node::before, .node::after { position: absolute; content: ""; }
      .node::before { inset: 9px 4px -9px; background: var(--connector); opacity: 0.55; }
      .node::after { top: 4px; width: 11px; height: 11px; border: 2px solid var(--color); border-radius: 3px; background: var(--color); }
      li:last-child .node::before { content: none; }
      .due, .due ~ li { --color: var(--dead); --connector: var(--dead); }
      ol li.missed { --color: var(--edge); --connector: var(--edge); }
      ol li.sweep { --color: var(--sweep); }
      ol li.lazy { --color: var(--read); }
      ol li.evicted { --color: var(--evicted); }
      ol li.deleted { --color: var(--ink); }
      ol li:is(.sweep, .lazy, .evicted, .deleted) { --connector: var(--edge); font-weight: 600; }
      h3 { grid-column: 1 / -1; }
      .future { color: var(--muted); }
      .future .node::after { background: var(--page); }
    `,
  ];

  declare query?: KeyHistoryQuery;
  declare private history?: KeyHistoryResult;
  declare private abortController?: AbortController;

  /** The value of `inputs` for which `history` was loaded. */
  private loadedInputs: unknown[] = [];
  /** The number of entries after the playhead at the last update. */
  private futureEntryCount = 0;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.abortController?.abort();
    this.loadedInputs = [];
  }

  protected override shouldUpdate(changed: PropertyValues): boolean {
    const previousCount = this.futureEntryCount;
    this.futureEntryCount = this.history?.lives.flat().filter(({ at }) => at > this.store.player.now).length ?? 0;
    return changed.size > 0 || !this.store.player.isMoving || previousCount !== this.futureEntryCount || this.isStale;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!this.isStale || !this.isConnected) return;
    this.loadedInputs = this.inputs;
    this.abortController?.abort();
    this.history = undefined;
    if (this.query) void this.loadHistory(this.query, changed.has('query') ? 0 : DEBOUNCE_MS);
  }

  private get inputs(): unknown[] {
    return [this.query, this.store.current.scenario, this.store.runs.selectedIndex];
  }

  private get isStale(): boolean {
    return this.inputs.some((input, i) => input !== this.loadedInputs[i]);
  }

  private async loadHistory(query: KeyHistoryQuery, delay: number): Promise<void> {
    const abortController = new AbortController();
    this.abortController = abortController;
    await new Promise((resolve) => setTimeout(resolve, delay));
    try {
      abortController.signal.throwIfAborted();
      await followKeyHistory(this.store, query, abortController.signal, (history) => {
        this.history = history;
      });
    } catch (error) {
      if (!abortController.signal.aborted) this.store.notices.showError(error as Message);
    }
    if (this.abortController === abortController) this.abortController = undefined;
  }

  protected override render() {
    const { query, history } = this;
    // Until the rerun reaches query.time, the result holds earlier lifetimes than the requested one.
    const visibleHistory = history && query && (history.done || history.reached >= query.time) ? history : undefined;
    return html`
      <form class="bar" @submit=${this.handleSubmit}>
        <input name="key" required autocomplete="off" autocapitalize="off" spellcheck="false"
          aria-label=${this.t('keyHistory.keyName', 'Key name')} placeholder=${this.getPlaceholder()} .value=${query?.name ?? ''}>
        <button>${this.t('keyHistory.show', 'Show history')}</button>
      </form>
      ${query ? nothing : html`<p class="muted">${this.t('keyHistory.instructions', 'Type a name, or click a key on the map, to see when it was written, read, expired and removed.')}</p>`}
      ${this.renderProgress()}
      <div class="stack" aria-live="polite" aria-busy=${!!this.abortController}>${visibleHistory ? this.renderHistory(visibleHistory) : nothing}</div>
    `;
  }

  private getPlaceholder(): string {
    const [workload] = this.store.current.scenario.workloads ?? [];
    const prefix = workload?.prefix ?? workload?.name;
    return prefix ? `${prefix}:17` : this.t('keyHistory.keyName', 'Key name');
  }

  private renderProgress() {
    const { abortController, query, history } = this;
    if (!abortController || !query) return nothing;
    const label = this.t('keyHistory.rerunning', 'Rerunning to trace the key');
    return html`<div class="bar small">
      <span class="muted">${label}</span>
      <progress aria-label=${label} max=${query.time || 1} value=${history?.reached ?? 0}></progress>
      <button class="quiet" @click=${() => abortController.abort()}>${this.t('common.cancel', 'Cancel')}</button>
    </div>`;
  }

  private renderHistory({ name, db, reached, done, earlier, lives }: KeyHistoryResult) {
    const notFoundText = this.t(
      'keyHistory.notFound',
      'Nothing wrote or read {0} in database {1}, up to {2}.',
      name,
      db,
      formatClock(reached),
    );
    return html`
      ${(this.store.current.scenario.sample ?? 0) > 1 ? html`<p class="muted">${this.t('common.keySampling', 'The run simulates only a sample of the keys.')}</p>` : nothing}
      ${done && !lives.length ? html`<p class="muted">${notFoundText}</p>` : nothing}
      <div class="lifetimes">
        ${lives.map(
          (
            lifetime,
            i,
          ) => html`${i ? html`<h3 class="eyebrow">${this.t('keyHistory.previousLifetime', 'Previous lifetime')}</h3>` : nothing}
            <ol>${lifetime.map((entry) => this.renderEntry(entry))}</ol>`,
        )}
      </div>
      ${earlier ? html`<p class="muted small">${this.t('keyHistory.omittedLifetimes', 'Earlier lifetimes not shown: {0}', formatValue(earlier, 'count'))}</p>` : nothing}
    `;
  }

  private renderEntry({ at, until, kind, text }: HistoryEntry) {
    const { store } = this;
    const time = formatClock(at, 3);
    const seekToEntry = () => {
      store.player.pause();
      store.player.seek(Math.floor(at) + 1);
    };
    return html`<li class="${kind} ${at > store.player.now ? 'future' : ''}">
      <button class="link mono" title=${this.t('common.goToTime', 'Go to this time')} ?disabled=${!!store.current.driver} @click=${seekToEntry}>${time}</button>
      <span class="node"></span>
      <span>
        ${this.formatMessage(text)}
        ${until > at ? html`<span class="muted small">${this.t('keyHistory.until', 'until {0}', formatClock(until, 3))}</span>` : nothing}
        ${at > store.player.now ? html`<span class="visually-hidden">${this.t('keyHistory.future', '(in the future)')}</span>` : nothing}
      </span>
    </li>`;
  }

  private handleSubmit(event: SubmitEvent): void {
    event.preventDefault();
    requestKeyHistory(this, { name: new FormData(event.target as HTMLFormElement).get('key') as string });
  }
}

customElements.define('kf-key-history', KeyHistoryView);
