import { LitElement, type PropertyDeclarations } from 'lit';
import type { Message } from '../engine/message.ts';
import type { Store } from '../state/store.ts';
import './common-modules.ts';

/** Base class of the components that render a store. It subscribes to the store while connected. */
export class StoreElement extends LitElement {
  static override properties: PropertyDeclarations = { store: { attribute: false } };
  /** The store events that cause a render. Add "frame" to render as virtual time advances. */
  static storeEvents: ('change' | 'frame')[] = ['change'];

  declare store: Store;
  private subscribedStore?: Store;
  private readonly rerender = () => this.requestUpdate();

  t(id: string, english: string, ...args: (string | number)[]): string {
    return this.store.appearance.translator.t(id, english, ...args);
  }

  formatMessage(message: Message): string {
    return this.store.appearance.translator.formatMessage(message);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.subscribeTo(undefined);
  }

  protected override scheduleUpdate(): void {
    this.subscribeTo(this.isConnected ? this.store : undefined);
    super.scheduleUpdate();
  }

  private subscribeTo(store?: Store): void {
    if (store === this.subscribedStore) return;
    for (const type of (this.constructor as typeof StoreElement).storeEvents) {
      this.subscribedStore?.removeEventListener(type, this.rerender);
      store?.addEventListener(type, this.rerender);
    }
    this.subscribedStore = store;
  }
}
