import { css, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { formatValue } from '../charts/format.ts';
import type { Reply } from '../state/commands.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { iconButton } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';

interface Entry {
  line: string;
  reply?: Reply;
}

const MAX_ENTRIES = 200;
const LOG_PADDING_PX = 8;

/**
 * A redis-cli at the playhead, with history on the arrow keys and completion on Tab.
 * `--console-log-height` sets the maximum height of its log.
 */
export class Console extends StoreElement {
  static override storeEvents = ['change' as const, 'frame' as const];
  static override properties = { entries: { state: true }, suggestions: { state: true }, isExpanded: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { display: block; container-type: inline-size; border-top: 1px solid var(--edge); background: var(--surface); }
      .log { position: relative; max-height: var(--console-log-height, min(26vh, 240px)); padding: ${LOG_PADDING_PX}px 16px 2px; overflow-y: auto; border-bottom: 1px solid var(--line); outline-offset: -2px; }
      .entry { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 0 12px; padding-bottom: 6px; }
      .entry b { font-weight: 600; overflow-wrap: anywhere; }
      pre { grid-column: 2; white-space: pre-wrap; overflow-wrap: anywhere; }
      .failed { color: var(--danger); }
      form { display: flex; align-items: center; gap: 8px; min-height: 38px; padding: 0 8px 0 16px; }
      form:has(input:focus-visible) { box-shadow: inset 0 0 0 2px var(--focus); }
      form input.mono[type="text"] { flex: 1 0 45%; width: 0; text-overflow: ellipsis; padding: 0; border: 0; outline: 0; background: none; }
      .suggestions { display: flex; gap: 2px; min-width: 0; overflow: hidden; }
      .suggestions button { min-height: 24px; padding: 0 7px; color: var(--muted); font: 12px var(--mono); }
      .log-toggle svg { rotate: -90deg; }
      .log-toggle.expanded svg { rotate: 90deg; }
      #prompt { white-space: nowrap; }
      @container (max-width: 480px) {
        pre { grid-column: 1 / -1; }
      }
    `,
  ];

  declare private entries: Entry[];
  /** Complete command lines that start with the input text. */
  declare private suggestions: string[];
  declare private isExpanded: boolean;
  private historyOffset = 0;
  private draftLine = '';

  constructor() {
    super();
    this.entries = [];
    this.suggestions = [];
  }

  private get input(): HTMLInputElement {
    return this.renderRoot.querySelector('input') as HTMLInputElement;
  }

  /** Logs and executes `line` as if it were typed, without moving focus. Resolves when the reply is shown. */
  async runCommand(line: string): Promise<void> {
    const entry: Entry = { line: line.trim() };
    if (!entry.line) return;
    this.entries = [...this.entries.slice(1 - MAX_ENTRIES), entry];
    this.historyOffset = 0;
    this.isExpanded = true;
    void this.scrollToEntry(entry);
    entry.reply = await this.store.commands.execute(entry.line);
    this.entries = [...this.entries];
    await this.scrollToEntry(entry);
  }

  protected override firstUpdated(): void {
    this.store.addEventListener('console', () => this.input.focus());
  }

  protected override render() {
    const { runs, appearance } = this.store;
    const toggleLog = () => {
      this.isExpanded = !this.isExpanded;
    };
    const connectionState = runs.list[runs.selectedIndex]?.status?.consoleState ?? '';
    const placeholder = connectionState.includes('(TX)')
      ? this.t('console.transactionPlaceholder', 'Commands are queued until EXEC or DISCARD')
      : this.t('console.placeholder', 'A Redis command, or HELP');
    return html`<section aria-label=${this.t('console.title', 'Console')}>
      <div class="log mono" role="log" tabindex="0" aria-label=${this.t('console.replies', 'Replies')} ?hidden=${!this.isExpanded}>
        ${guard([this.entries, appearance.translator], () => this.entries.map((entry) => this.renderEntry(entry)))}
      </div>
      <form @submit=${this.submitCommand}>
        <span id="prompt" class="mono ${connectionState ? '' : 'muted'}" aria-hidden="true">${connectionState}&gt;</span>
        <input type="text" class="mono" aria-label=${this.t('console.command', 'Redis command')} aria-describedby=${connectionState ? 'prompt' : nothing} placeholder=${placeholder}
          autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="send" @keydown=${this.handleKey} @input=${this.updateSuggestions}>
        <div class="suggestions">
          ${this.suggestions.map((line) => html`<button type="button" class="quiet" tabindex="-1" @click=${() => this.setInput(`${line} `)}>${line.split(' ').at(-1)}</button>`)}
        </div>
        ${this.entries.length ? html`<span class="log-toggle ${this.isExpanded ? 'expanded' : ''}">${iconButton('chevron', this.isExpanded ? this.t('console.hideReplies', 'Hide replies') : this.t('console.showReplies', 'Show replies'), toggleLog)}</span>` : nothing}
      </form>
    </section>`;
  }

  private renderEntry({ line, reply }: Entry) {
    return html`<div class="entry">
      <span class="muted">${reply ? formatValue(reply.time, 'clock') : nothing}</span><b>${line}</b>
      <pre class=${reply?.failed ? 'failed' : ''}>${reply ? this.store.commands.formatReply(reply.segments) : '…'}</pre>
    </div>`;
  }

  /** Scrolls the log so that a reply that is taller than the log shows its first lines. */
  private async scrollToEntry(entry: Entry): Promise<void> {
    await this.updateComplete;
    const element = this.renderRoot.querySelectorAll<HTMLElement>('.entry')[this.entries.indexOf(entry)];
    element?.parentElement?.scrollTo({ top: element.offsetTop - LOG_PADDING_PX });
  }

  private submitCommand(event: SubmitEvent): void {
    event.preventDefault();
    void this.runCommand(this.input.value);
    this.setInput('');
  }

  private handleKey(event: KeyboardEvent): void {
    if (event.key === 'ArrowUp' || event.key === 'ArrowDown') {
      event.preventDefault();
      this.navigateHistory(event.key === 'ArrowUp' ? 1 : -1);
    } else if (event.key === 'Tab' && !event.shiftKey && this.completeCommand()) {
      event.preventDefault();
    } else if (event.key === 'Escape') {
      event.preventDefault();
      this.isExpanded = false;
      this.input.blur();
    }
  }

  private navigateHistory(delta: number): void {
    if (!this.historyOffset) this.draftLine = this.input.value;
    this.historyOffset = Math.min(Math.max(this.historyOffset + delta, 0), this.entries.length);
    this.setInput(this.historyOffset ? this.entries[this.entries.length - this.historyOffset].line : this.draftLine);
  }

  /** Extends the input to the suggestions' common prefix. Returns false if that adds nothing, so that Tab moves focus. */
  private completeCommand(): boolean {
    const [first, ...others] = this.suggestions;
    if (!first) return false;
    let commonPrefix = `${first} `;
    while (others.some((line) => !line.startsWith(commonPrefix))) commonPrefix = commonPrefix.slice(0, -1);
    if (commonPrefix.length <= this.input.value.length) return false;
    this.setInput(commonPrefix);
    return true;
  }

  private setInput(line: string): void {
    this.input.value = line;
    this.input.focus();
    void this.updateSuggestions();
  }

  private async updateSuggestions(): Promise<void> {
    const line = this.input.value;
    const response = line ? await this.store.runs.callSelected('run.completeCommand', { line }) : undefined;
    if (line === this.input.value) this.suggestions = response?.result ?? [];
  }
}

customElements.define('kf-console', Console);
