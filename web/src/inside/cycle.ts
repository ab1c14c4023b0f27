import { css, html, nothing } from 'lit';
import { formatClock, formatValue } from '../charts/format.ts';
import type { Batch, Cycle, Target } from '../engine/generated/inspect.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { InspectorPanel } from './inspector-panel.ts';
import { inspectorStyles } from './shared.ts';

// The number of batches listed before the last one. During playback, a cycle is replaced too soon to read more.
const MAX_BATCHES_WHILE_RUNNING = 2;
const MAX_COLLAPSED_BATCHES = 6;

/** A node's latest active expire cycle, batch by batch. */
class CycleView extends InspectorPanel<'inspect.getExpireCycles'> {
  static override properties = {
    ...InspectorPanel.properties,
    expandedCycleTime: { state: true },
  };

  static override styles = [
    baseStyles,
    inspectorStyles,
    css`
      section { display: grid; gap: 8px; }
      ol { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 6px 8px; }
      li { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; row-gap: 2px; }
      .batch-number { grid-row: span 2; color: var(--muted); font-size: 11px; line-height: 1; text-align: end; }
      /* A block for each key examined, the dead ones first. */
      .keys { --step: min(10px, 100% / var(--examined)); height: 9px; margin-top: 1px; background:
        linear-gradient(to left, var(--page) 1px, transparent 0) 0 0 / var(--step) 100%,
        linear-gradient(var(--sweep) 0 0) 0 0 / calc(var(--step) * var(--deleted)) 100% no-repeat,
        linear-gradient(var(--alive) 0 0) 0 0 / calc(var(--step) * var(--examined)) 100% no-repeat; }
      .gap { grid-column: 2; }
      .stop-reason, .step-total { display: block; font-weight: 600; }
    `,
  ];

  /** The time of the cycle whose batches are all listed. */
  declare private expandedCycleTime?: number;
  protected readonly method = 'inspect.getExpireCycles';

  protected createRequest(): Target {
    return this.inspection.node.target;
  }

  protected renderContent() {
    const { store, answer: report } = this;
    const [firstCycle] = report?.cycles ?? [];
    return html`
      <div class="bar">
        ${this.renderNextCycleButton(report?.next !== 0)}${this.renderSourceBadge()}
        ${firstCycle ? html`<span class="muted mono">${formatClock(firstCycle.at, 3)}</span>` : nothing}
      </div>
      ${report?.idle ? html`<p class="muted">${this.formatMessage(report.idle)}</p>` : nothing}
      ${report?.stepTotal ? html`<p class="step-total">${this.formatMessage(report.stepTotal)}</p>` : nothing}
      ${report?.laterTotal && !store.player.isMoving ? html`<p class="muted">${this.formatMessage(report.laterTotal)}</p>` : nothing}
      ${report?.cycles.slice(0, store.player.isMoving ? 1 : undefined).map((cycle) => this.renderCycle(cycle))}
    `;
  }

  private renderCycle({ at, summary, ending, batches }: Cycle) {
    const { isMoving } = this.store.player;
    const leadingCount = isMoving
      ? MAX_BATCHES_WHILE_RUNNING
      : at === this.expandedCycleTime
        ? batches.length
        : MAX_COLLAPSED_BATCHES;
    const visibleBatches = batches.filter((_, i) => i < leadingCount || i === batches.length - 1);
    const renderGap = (omittedCount: number) => {
      const text = this.t('cycle.omittedBatches', '⋯ {0} more', formatValue(omittedCount, 'count'));
      const isExpandable = !isMoving && visibleBatches.length < batches.length;
      return html`<li><span class="gap muted">
        ${isExpandable ? html`<button class="link" @click=${() => (this.expandedCycleTime = at)}>${text}</button>` : text}
      </span></li>`;
    };
    return html`<section>
      <p aria-live=${isMoving ? 'off' : 'polite'}>${this.formatMessage(summary)} <span class="stop-reason">${this.formatMessage(ending)}</span></p>
      <ol class="small" aria-label=${this.t('cycle.batches', 'Batches')}>
        ${visibleBatches.map((batch, i) => {
          const omittedCount = batch.number - (visibleBatches[i - 1]?.number ?? 0) - 1;
          return html`${omittedCount ? renderGap(omittedCount) : nothing}${this.renderBatch(batch)}`;
        })}
      </ol>
    </section>`;
  }

  private renderBatch({ number, examined, deleted, db, text }: Batch) {
    return html`
      <li>
        <span class="batch-number">${number}</span>
        <span class="keys" .style=${`--examined: ${examined}; --deleted: ${deleted}`}></span>
        <span>${db === undefined ? nothing : html`<span class="badge">db${db}</span> `}${this.formatMessage(text)}</span>
      </li>
    `;
  }
}

customElements.define('kf-cycle', CycleView);
