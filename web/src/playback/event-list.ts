import { css, html, nothing } from 'lit';
import { formatValue } from '../charts/format.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { iconButton } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';
import { type EventEntry, formatEditLabel, removeEventEntry } from './event-entries.ts';

/** A scenario may have thousands of events, so they are rendered in batches of this size. */
const BATCH_SIZE = 100;

/** Lists `entries`, with buttons to seek to, edit and remove each. It dispatches "edit-events" with one entry. */
class EventList extends StoreElement {
  static override properties = { entries: { attribute: false }, maxCount: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { display: block; }
      ol { margin: 0; padding: 0; list-style: none; }
      li { display: flex; align-items: center; gap: 2px; }
      .time { margin-left: -6px; padding: 0 6px; color: var(--muted); }
      .command { display: block; flex: 1; padding: 3px 6px; font-weight: 400; text-align: start; white-space: normal; overflow-wrap: anywhere; }
      code { color: var(--focus); font-size: 11.5px; }
      .badge { white-space: normal; }
    `,
  ];

  declare entries: EventEntry[];
  declare private maxCount: number;

  constructor() {
    super();
    this.maxCount = BATCH_SIZE;
  }

  protected override render() {
    const omittedCount = this.entries.length - this.maxCount;
    const showNextBatch = () => {
      this.maxCount += BATCH_SIZE;
    };
    return html`
      <ol>${this.entries.slice(0, this.maxCount).map((entry) => this.renderEntry(entry))}</ol>
      ${omittedCount > 0 ? html`<button class="quiet" @click=${showNextBatch}>${this.t('events.omitted', 'and {0} more', omittedCount)}</button>` : nothing}
    `;
  }

  private renderEntry(entry: EventEntry) {
    const { store } = this;
    const { command, every } = entry.event;
    const badges = [
      every && this.t('events.period', 'every {0}', every),
      entry.runIndex &&
        this.t(
          'events.onlyIn',
          'only in {0}',
          store.scenarioText.formatRunName(store.current.loaded.runNames[entry.runIndex]),
        ),
      !store.current.driver && entry.time > store.player.duration && this.t('events.neverRuns', 'after the end'),
    ];
    return html`<li>
      <button class="quiet time mono" title=${this.t('common.goToTime', 'Go to this time')} @click=${() => store.player.seek(entry.time)}>${formatValue(entry.time, 'clock')}</button>
      <button class="quiet command" title=${formatEditLabel(store, entry)} @click=${() => this.dispatchEvent(new CustomEvent('edit-events', { detail: [entry] }))}>
        <span class="visually-hidden">${this.t('events.edit', 'Edit event')}</span>
        <code>${command}</code> ${badges.filter(Boolean).map((text) => html`<span class="badge">${text}</span> `)}
      </button>
      ${iconButton('close', this.t('common.remove', 'Remove {0}', command), () => removeEventEntry(store, entry))}
    </li>`;
  }
}

customElements.define('kf-event-list', EventList);
