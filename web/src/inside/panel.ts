import { css, html } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import './cycle.ts';
import './eviction.ts';
import { getInspection } from './inspection.ts';
import './map.ts';
import type { KeyHistoryQuery } from './follow-key-history.ts';
import type { KeyReference } from './shared.ts';
import './key-history.ts';

type View = 'cycle' | 'eviction' | 'keyHistory';

/** The keyspace map, and below it one of three detail views of the displayed node. */
class Inside extends StoreElement {
  static override properties = {
    view: { state: true },
    query: { state: true },
  };

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
      /* A view's height changes during playback, which must not shift the content below it. */
      .view { min-height: 250px; }
    `,
  ];

  declare private view: View;
  declare private query?: KeyHistoryQuery;
  /** The driver or the scenario's title. When it changes, the map's selections and the query are reset. */
  private scenarioIdentity?: unknown;

  constructor() {
    super();
    this.view = 'cycle';
    this.addEventListener('key-history', (event) => this.showKeyHistory((event as CustomEvent<KeyReference>).detail));
  }

  protected override willUpdate(): void {
    const scenarioIdentity = this.store.current.driver ?? this.store.current.scenario.title;
    if (scenarioIdentity !== this.scenarioIdentity) this.query = undefined;
    this.scenarioIdentity = scenarioIdentity;
  }

  protected override render() {
    const { store, view, query } = this;
    const markedKey = view === 'keyHistory' ? query?.name : undefined;
    const renderTab = (name: View, label: string) =>
      html`<button aria-pressed=${view === name} @click=${() => (this.view = name)}>${label}</button>`;
    const views = {
      cycle: () => html`<kf-cycle .store=${store} .isNested=${true}></kf-cycle>`,
      eviction: () => html`<kf-eviction .store=${store} .isNested=${true}></kf-eviction>`,
      keyHistory: () => html`<kf-key-history .store=${store} .query=${query}></kf-key-history>`,
    };
    return html`
      ${keyed(this.scenarioIdentity, html`<kf-map .store=${store} .markedKey=${markedKey} .isNested=${true}></kf-map>`)}
      <div class="segmented" role="group" aria-label=${this.t('inspector.tabs', 'Inspect')}>
        ${renderTab('cycle', this.t('inspector.cycle', 'Expire cycle'))}${renderTab('eviction', this.t('inspector.eviction', 'Eviction'))}${renderTab('keyHistory', this.t('inspector.keyHistory', 'Key history'))}
      </div>
      <div class="view">${views[view]()}</div>
    `;
  }

  private showKeyHistory(key: KeyReference): void {
    this.query = getInspection(this.store).createKeyHistoryQuery(key);
    this.view = 'keyHistory';
  }
}

customElements.define('kf-inside', Inside);
