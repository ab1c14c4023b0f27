import { css, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { formatValue } from '../charts/format.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import { type EventEntry, formatEditLabel, listEventEntries } from './event-entries.ts';

/** The width of a marker. Events that are closer than this have one marker, so that none is covered. */
const MARKER_WIDTH_PX = 24;

/** A button on the timeline for each event or group of adjacent events. It dispatches "edit-events" with their entries. */
class EventMarkers extends StoreElement {
  static override properties = { width: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { position: absolute; inset: calc(50% + 3px) 7px auto; }
      button, button:enabled:hover { position: absolute; flex-direction: column; justify-content: start; gap: 0; width: ${MARKER_WIDTH_PX}px; height: 24px;
        min-height: 0; margin-left: ${-MARKER_WIDTH_PX / 2}px; padding: 0; border: 0; background: none; color: var(--focus); outline-offset: -2px; }
      button:enabled:hover { color: var(--ink); }
      button::before { content: ""; border: 4px solid transparent; border-top: 0; border-bottom: 4px solid; }
      span { min-width: 12px; height: 11px; padding: 0 3px; border-radius: 3px; background: currentColor; }
      b { display: block; color: var(--surface); font-size: 9px; line-height: 11px; }
    `,
  ];

  declare private width: number;

  constructor() {
    super();
    new ResizeObserver(([{ contentRect }]) => {
      this.width = contentRect.width;
    }).observe(this);
  }

  protected override render() {
    const { current, player, appearance } = this.store;
    if (!this.width) return nothing;
    return guard([current.loaded, player.duration, appearance.translator, this.width], () =>
      this.groupEntries().map((entries) => this.renderMarker(entries)),
    );
  }

  /** An event after the end of the run is at the end of the timeline. */
  private getPositionPx({ time }: EventEntry): number {
    return Math.min(time / (this.store.player.duration || 1), 1) * this.width;
  }

  private groupEntries(): EventEntry[][] {
    const groups: EventEntry[][] = [];
    for (const entry of listEventEntries(this.store)) {
      const group = groups.at(-1);
      if (group && this.getPositionPx(entry) - this.getPositionPx(group[0]) < MARKER_WIDTH_PX) group.push(entry);
      else groups.push([entry]);
    }
    return groups;
  }

  private renderMarker(entries: EventEntry[]) {
    const [first] = entries;
    const count = entries.length;
    const label =
      count > 1
        ? this.t('events.editGroup', 'Edit {0} {0|event|events} from {1}', count, formatValue(first.time, 'clock'))
        : formatEditLabel(this.store, first);
    return html`<button aria-label=${label} title=${label} aria-haspopup="dialog" .style=${`left: ${this.getPositionPx(first)}px`}
      @click=${() => this.dispatchEvent(new CustomEvent('edit-events', { detail: entries, bubbles: true }))}
    ><span aria-hidden="true"><b>${count > 99 ? '99+' : count > 1 ? count : nothing}</b></span></button>`;
  }
}

customElements.define('kf-event-markers', EventMarkers);
