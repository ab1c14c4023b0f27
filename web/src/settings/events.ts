import { css, html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { EventDialogHost } from '../playback/event-dialog-host.ts';
import { listEventEntries } from '../playback/event-entries.ts';
import '../playback/event-list.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';

/** The scenario's events in order of time, and a button that adds another. */
class Events extends EventDialogHost {
  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
      p { font-size: 12px; }
      button { justify-self: start; }
    `,
  ];

  protected override render() {
    const { store } = this;
    return html`
      ${guard([store, store.current.loaded, store.appearance.translator], () => this.renderList())}
      <button class="add-event" aria-haspopup="dialog" ?disabled=${!!store.current.driver} @click=${() => this.openEventDialog()}>${icon('plus')}${this.t('events.add', 'Add event')}</button>
      ${this.renderEventDialog()}
    `;
  }

  private renderList() {
    const entries = listEventEntries(this.store);
    return entries.length
      ? html`<kf-event-list .store=${this.store} .entries=${entries} @edit-events=${({ detail }: CustomEvent) => this.openEventDialog(detail)}></kf-event-list>`
      : html`<p class="muted">${this.t('events.empty', 'An event changes a setting or runs a command at a given time. Console commands become events too.')}</p>`;
  }
}

customElements.define('kf-events', Events);
