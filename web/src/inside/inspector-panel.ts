import { html, nothing } from 'lit';
import type { ResponseOf, RunMethod } from '../engine/methods.ts';
import { icon, iconButton } from '../ui/icons.ts';
import type { KeyHistoryQuery } from './follow-key-history.ts';
import { getInspection, type Inspection } from './inspection.ts';
import './key-history.ts';
import { PollingElement } from './polling-element.ts';
import type { KeyReference } from './shared.ts';

/** Base class of the map, cycle and eviction panels. Each works alone, with only `store` assigned. */
export abstract class InspectorPanel<
  M extends RunMethod,
  State extends NonNullable<ResponseOf<M>> = NonNullable<ResponseOf<M>>,
> extends PollingElement<M, State> {
  static override properties = {
    ...PollingElement.properties,
    isNested: { attribute: false },
    keyHistoryQuery: { state: true },
  };

  /** Set by a parent that combines the panels, and that handles their "key-history" events. */
  declare isNested?: boolean;
  declare protected keyHistoryQuery?: KeyHistoryQuery;

  constructor() {
    super();
    this.addEventListener('key-history', (event) => {
      if (this.isNested) return;
      event.stopPropagation();
      this.keyHistoryQuery = this.inspection.createKeyHistoryQuery((event as CustomEvent<KeyReference>).detail);
    });
  }

  protected get inspection(): Inspection {
    return getInspection(this.store);
  }

  /** False for a replay, and at the end of the run. */
  protected get canStep(): boolean {
    return !this.store.current.driver && this.store.player.state !== 'finished';
  }

  protected abstract renderContent(): unknown;

  protected override render() {
    return html`${this.renderContent()}${this.keyHistoryQuery ? this.renderKeyHistory() : nothing}`;
  }

  protected renderNextCycleButton(hasNextCycle = true) {
    return html`<button ?disabled=${!hasNextCycle || !this.canStep} @click=${() => this.inspection.stepCycle()}>
      ${icon('step')}${this.t('cycle.next', 'Next cycle')}
    </button>`;
  }

  /** Names the run and the shard if there are several. In a nested panel, the map's selects do that. */
  protected renderSourceBadge() {
    if (this.isNested) return nothing;
    const { runs, current, scenarioText } = this.store;
    const names = [
      runs.list.length > 1 && scenarioText.formatRunName(runs.list[runs.selectedIndex].name),
      (current.scenario.shards ?? 0) > 1 && this.t('map.shard', 'Shard {0}', this.inspection.node.target.shard + 1),
    ].filter(Boolean);
    return names.length ? html`<span class="badge">${names.join(' · ')}</span>` : nothing;
  }

  private renderKeyHistory() {
    const closeKeyHistory = () => {
      this.keyHistoryQuery = undefined;
      this.renderRoot.querySelector<HTMLElement>('button:enabled')?.focus();
    };
    return html`
      <div class="bar">
        <h3>${this.t('inspector.keyHistory', 'Key history')}</h3>
        ${iconButton('close', this.t('common.close', 'Close'), closeKeyHistory)}
      </div>
      <kf-key-history .store=${this.store} .query=${this.keyHistoryQuery}></kf-key-history>
    `;
  }
}
