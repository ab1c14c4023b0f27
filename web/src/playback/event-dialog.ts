import { css, html } from 'lit';
import { baseStyles } from '../ui/base-styles.ts';
import { iconButton } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';
import { type EventEntry, listEventEntries } from './event-entries.ts';
import './event-form.ts';
import './event-list.ts';

/**
 * A modal dialog that adds an event at the playhead, edits one of `entries`, or lists several. It does not depend on
 * the page's panels, so it also works in an embed. It opens when it is connected, and dispatches "dialog-close".
 */
class EventDialog extends StoreElement {
  static override properties = { entries: { attribute: false }, editedEntry: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { display: contents; }
      dialog { width: min(420px, 100vw - 16px); max-width: none; max-height: calc(100dvh - 16px); padding: 0; border: 0; border-radius: 12px;
        background: var(--surface); color: inherit; box-shadow: var(--shadow); }
      dialog::backdrop { background: #0b0d1040; }
      header { display: flex; align-items: center; justify-content: space-between; padding: 10px 8px 6px 16px; }
      .content { padding: 0 16px 16px; }
    `,
  ];

  /** Empty to add an event. */
  declare entries: EventEntry[];
  declare private editedEntry?: EventEntry;
  private time = 0;
  private wasRunning = false;

  private get dialog(): HTMLDialogElement {
    return this.renderRoot.querySelector('dialog') as HTMLDialogElement;
  }

  /** The events in the time range of `entries`. They are read from the scenario, because a removal changes the indexes. */
  private get listedEntries(): EventEntry[] {
    const [from, to] = [this.entries[0].time, this.entries[this.entries.length - 1].time];
    return listEventEntries(this.store).filter(({ time }) => time >= from && time <= to);
  }

  private get isListing(): boolean {
    return this.entries.length > 1 && !this.editedEntry;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { player } = this.store;
    this.time = player.playhead;
    this.wasRunning = player.state === 'running';
    if (this.wasRunning) player.pause();
    if (this.entries.length === 1) this.editedEntry = this.entries[0];
  }

  protected override render() {
    const { store, editedEntry } = this;
    const closeDialog = () => this.dialog.close();
    const editEntry = ({ detail: [entry] }: CustomEvent<EventEntry[]>) => {
      this.editedEntry = entry;
    };
    return html`<dialog aria-labelledby="heading" @close=${this.handleClose}>
      <header><h2 id="heading">${this.formatHeading()}</h2>${iconButton('close', this.t('common.close', 'Close'), closeDialog)}</header>
      <div class="content">${
        this.isListing
          ? html`<kf-event-list .store=${store} .entries=${this.listedEntries} @edit-events=${editEntry}></kf-event-list>`
          : html`<kf-event-form .store=${store} .entry=${editedEntry} .time=${this.time} @done=${closeDialog}></kf-event-form>`
      }</div>
    </dialog>`;
  }

  private formatHeading(): string {
    if (this.isListing) return this.t('events.list', 'Events');
    return this.editedEntry ? this.t('events.edit', 'Edit event') : this.t('events.add', 'Add event');
  }

  protected override firstUpdated(): void {
    this.dialog.showModal();
  }

  protected override updated(): void {
    if (this.isListing && !this.listedEntries.length) this.dialog.close();
  }

  private handleClose(): void {
    if (this.wasRunning && this.store.player.state === 'paused') this.store.player.play();
    this.dispatchEvent(new Event('dialog-close', { bubbles: true }));
  }
}

customElements.define('kf-event-dialog', EventDialog);
