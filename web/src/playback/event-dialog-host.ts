import { nothing } from 'lit';
import { lazy } from '../ui/lazy.ts';
import { StoreElement } from '../ui/store-element.ts';
import type { EventEntry } from './event-entries.ts';

const eventDialog = { tag: 'kf-event-dialog', load: () => import('./event-dialog.ts') };

/** Base class of the components that open the event dialog. Each has a button with the class `add-event`. */
export class EventDialogHost extends StoreElement {
  private dialogProperties?: { entries: EventEntry[] };

  protected override firstUpdated(): void {
    this.renderRoot.addEventListener('dialog-close', async () => {
      this.dialogProperties = undefined;
      this.requestUpdate();
      await this.updateComplete;
      // The browser cannot return focus to the button of a removed event.
      if (!this.matches(':focus-within')) this.renderRoot.querySelector<HTMLElement>('.add-event')?.focus();
    });
  }

  /** Without `entries`, the dialog adds an event at the playhead. */
  protected openEventDialog(entries: EventEntry[] = []): void {
    this.dialogProperties = { entries };
    this.requestUpdate();
  }

  protected renderEventDialog() {
    return this.dialogProperties ? lazy(eventDialog, this.store, this.dialogProperties) : nothing;
  }
}
