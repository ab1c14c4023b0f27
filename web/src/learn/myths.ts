import myths from 'keyfall:myths';
import { css, html, nothing } from 'lit';
import type { Evidence } from '../engine/generated/lesson.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';
import type { Myth } from './content.ts';
import { measurementTableStyles, renderMeasurementTable } from './measurement-table.ts';
import { renderRichText, richTextStyles } from './rich-text.ts';
import { LessonRunner } from './runner.ts';

/** Common claims about Redis, each with its verdict. Expanding one runs its scenario and scripts. */
class Myths extends StoreElement {
  static override styles = [
    baseStyles,
    richTextStyles,
    measurementTableStyles,
    css`
      details { border-top: 1px solid var(--line); }
      summary { display: flex; align-items: baseline; gap: 8px; padding: 9px 0; font-size: 14px; line-height: 1.45; list-style: none; cursor: pointer; }
      summary::-webkit-details-marker { display: none; }
      summary svg { align-self: start; margin-top: 2px; color: var(--muted); }
      summary .claim { flex: 1; }
      [open] summary svg { rotate: 90deg; }
      [open] .claim { font-weight: 600; }
      details > div { padding: 0 0 16px 24px; }
      details button { justify-self: start; }
      p.muted { font-size: 13px; }
      figure { padding: 8px 10px; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); }
      figcaption { margin-bottom: 4px; }
      pre { font-size: 11.5px; line-height: 1.6; white-space: pre-wrap; overflow-wrap: anywhere; }
    `,
  ];

  private readonly runner = new LessonRunner();
  private readonly evidenceByMyth = new Map<Myth, Evidence>();

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.runner.stop();
  }

  protected override render() {
    return html`
      <p class="muted">${this.t('myth.intro', 'Common claims about Redis. Open one to test it.')}</p>
      <div>${myths.map((myth) => this.renderMyth(myth))}</div>
    `;
  }

  private renderMyth(myth: Myth) {
    const { belief, truth, unshown } = myth[this.store.appearance.language];
    const evidence = this.evidenceByMyth.get(myth);
    const verdict = {
      false: this.t('myth.false', 'False'),
      outdated: this.t('myth.outdated', 'Outdated'),
      partly: this.t('myth.partlyTrue', 'Partly true'),
    }[myth.verdict];
    const handleToggle = ({ target }: Event) => (target as HTMLDetailsElement).open && !evidence && this.runMyth(myth);
    return html`<details name="myth" id=${myth.id} @toggle=${handleToggle}>
      <summary>${icon('chevron')}<span class="claim">${renderRichText(belief)}</span><span class="badge">${verdict}</span></summary>
      <div class="stack" aria-busy=${!evidence}>
        <p>${renderRichText(truth, evidence?.values)}</p>
        ${evidence?.definitions.length ? renderMeasurementTable(this.store, evidence.definitions, [{ values: evidence.values }]) : nothing}
        ${evidence?.transcripts.map(
          ({ server, exchanges }) => html`<figure>
            <figcaption class="eyebrow">${this.t('myth.simulated', '{0}, simulated', server)}</figcaption>
            ${exchanges.map(({ command, reply }) => html`<pre><b>&gt; ${command}</b>\n${reply}</pre>`)}
          </figure>`,
        )}
        ${myth.scenario ? html`<button @click=${() => this.loadScenario(myth)}>${icon('play')}${this.t('myth.watch', 'Watch the run')}</button>` : nothing}
        ${unshown ? html`<p class="muted">${renderRichText(unshown)}</p>` : nothing}
      </div>
    </details>`;
  }

  private async runMyth(myth: Myth): Promise<void> {
    const evidence = await this.runner.call(this.store, 'lesson.runMyth', myth);
    if (evidence) this.evidenceByMyth.set(myth, evidence);
    this.requestUpdate();
  }

  private async loadScenario({ scenario }: Myth): Promise<void> {
    await this.store.editor.load({ scenario: { ...scenario, title: this.t('myth.scenarioTitle', 'Myth test') } });
    // On a narrow screen, the charts are below the list.
    (this.getRootNode() as ParentNode).querySelector('main')?.scrollIntoView();
  }
}

customElements.define('kf-myths', Myths);
