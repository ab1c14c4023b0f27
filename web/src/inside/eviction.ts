import { css, html, nothing } from 'lit';
import type { Candidate, Eviction, EvictionStep, Target } from '../engine/generated/inspect.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { InspectorPanel } from './inspector-panel.ts';
import { inspectorStyles, renderKeyLink } from './shared.ts';

/** A node's eviction pool and the details of one eviction. */
class EvictionView extends InspectorPanel<'inspect.getEviction'> {
  static override styles = [
    baseStyles,
    inspectorStyles,
    css`
      .bar { justify-content: start; }
      .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(130px, 100%), 1fr)); gap: 8px; }
      .card { display: grid; grid-template-columns: minmax(0, 1fr); justify-items: start; gap: 2px; padding: 7px 10px;
        border: 1px solid var(--line); border-top: 3px solid var(--ink); border-radius: var(--radius); background: var(--surface); }
      .card:first-child { border-top-color: var(--evicted); }
      .card .link { font-weight: 600; }
      .outcome { display: grid; gap: 8px; }
      .outcome:not(:has(*)) { position: absolute; }
      h3 { margin-bottom: -6px; }
      ol { display: grid; grid-template-columns: minmax(0, max-content) minmax(32px, 1fr) max-content max-content; column-gap: 8px; }
      li { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center; justify-items: start; height: 24px; }
      li .link { line-height: 24px; }
      .weight { width: calc(var(--weight) * 100%); min-width: 2px; height: 7px; border-radius: 0 2px 2px 0;
        background: var(--alive); }
      .dead .weight { background: var(--dead); }
      .deleted .weight { background: var(--edge); }
      .victim .weight { background: var(--evicted); }
      .score { justify-self: end; }
    `,
  ];

  protected readonly method = 'inspect.getEviction';

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.inspection.setVictim();
  }

  protected createRequest(): Target {
    return this.inspection.node.target;
  }

  protected override handleResponse(answer: Eviction | undefined): void {
    this.answer = answer;
    this.inspection.setVictim(answer?.step?.victim);
  }

  protected renderContent() {
    const { answer } = this;
    const step = answer?.step;
    return html`
      <div class="bar">
        <button ?disabled=${answer?.possible === false || !this.canStep} @click=${this.evictKey}>
          ${icon('step')}${this.t('eviction.evictOne', 'Evict one key')}
        </button>
        <span class="muted small">${this.t('eviction.evictOneHelp', 'Adds SIM EVICT to the run')}</span>
        ${this.renderSourceBadge()}
      </div>
      <div class="outcome" aria-live="polite">${step ? this.renderOutcome(step) : nothing}</div>
      ${answer && !step?.sampled.length ? html`<p class="muted">${this.formatMessage(answer.method)}</p>` : nothing}
      ${this.renderList(this.t('eviction.sample', 'Sampled keys'), step?.sampled, this.t('eviction.addedToPool', 'to pool'))}
      ${this.renderList(this.t('eviction.pool', 'Eviction pool, scored on insertion'), answer?.pool, this.t('eviction.new', 'new'))}
    `;
  }

  private renderOutcome({ victim, ideal, exact, verdict }: EvictionStep) {
    const renderCard = (title: string, { name, db, score, dead }: Candidate) => html`<div class="card small">
      <span class="muted">${title}</span>${renderKeyLink({ name, db })}
      <span>${this.formatMessage(score)} ${dead ? html`<span class="badge">${this.t('eviction.dead', 'dead')}</span>` : nothing}</span>
    </div>`;
    return html`
      <div class="pair">${renderCard(this.t('eviction.evictedKey', 'Evicted key'), victim)}${renderCard(this.formatMessage(exact), ideal)}</div>
      <p>${this.formatMessage(verdict)}</p>
    `;
  }

  private renderList(title: string, candidates: Candidate[] | undefined, insertedLabel: string) {
    if (!candidates?.length) return nothing;
    const renderRow = ({ name, db, score, weight, dead, gone, fresh, victim }: Candidate) => {
      const [, note] =
        (
          [
            [victim, this.t('eviction.evicted', 'evicted')],
            [gone, this.t('eviction.deleted', 'deleted')],
            [fresh, insertedLabel],
            [dead, this.t('eviction.dead', 'dead')],
          ] as const
        ).find(([applies]) => applies) ?? [];
      return html`<li class=${victim ? 'victim' : gone ? 'deleted' : dead ? 'dead' : ''}>
        ${renderKeyLink({ name, db })}
        <span class="weight" .style=${`--weight: ${weight}`}></span>
        <span class="score">${this.formatMessage(score)}</span>
        ${note ? html`<span class="badge">${note}</span>` : nothing}
      </li>`;
    };
    return html`<h3>${title}</h3><ol class="small" aria-label=${title}>${candidates.map(renderRow)}</ol>`;
  }

  private async evictKey(): Promise<void> {
    const { store } = this;
    const { target } = this.inspection.node;
    store.player.pause();
    await store.commands.sendCommand('SIM', 'EVICT', ...(target.shard ? [String(target.shard + 1)] : []));
  }
}

customElements.define('kf-eviction', EvictionView);
