import { css, html, nothing } from 'lit';
import type { ExplainRunResponse } from '../engine/generated/app.ts';
import type { Scenario, Variant } from '../engine/generated/scenario.ts';
import type { Run } from '../state/runs.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';

/** The minimum delay between two requests to the engine. */
const POLL_DELAY_MS = 250;

/** Shows the run's current finding and its suggested fix. It also requests the list of ineffective settings. */
class FindingLine extends StoreElement {
  static override storeEvents = ['change' as const, 'frame' as const];

  static override styles = [
    baseStyles,
    css`
      /* The height of two lines, so that the charts do not shift when the sentence changes. */
      :host { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 16px; min-height: 42px; margin-bottom: 4px; }
      p { flex: 1 1 300px; padding-left: 12px; border-left: 3px solid var(--edge); font-size: 15px; font-weight: 500; line-height: 1.4; }
      p.problem { border-color: var(--danger); }
      .badge { margin-right: 4px; vertical-align: 1px; }
      button { max-width: 100%; flex-wrap: wrap; gap: 0 6px; white-space: normal; }
      @media (max-width: 700px) {
        :host { align-content: start; min-height: 100px; }
      }
    `,
  ];

  private finding?: ExplainRunResponse;
  /** The run that `finding` describes. An edit replaces the runs. */
  private explainedRun?: Run;
  private isRequestPending = false;
  /** The inputs of the last finding request. */
  private lastInputs: unknown[] = [];
  private checkedScenario?: Scenario;

  protected override render() {
    const { state, isCatchingUp } = this.store.player;
    const runs = this.store.runs.list;
    const selectedIndex = this.store.runs.selectedIndex;
    // Without runs, the workers have been released and the charts still show the explained run.
    const isCurrent = !isCatchingUp && (!runs.length || runs[selectedIndex] === this.explainedRun);
    const { sentence, trouble, kind, fix, fixLabel } = (isCurrent && this.finding) || {};
    return html`
      <p class=${trouble ? 'problem' : ''} data-kind=${kind ?? nothing} aria-live=${state === 'running' ? 'off' : 'polite'}>
        ${sentence && runs.length > 1 ? html`<span class="badge">${this.store.scenarioText.formatRunName(runs[selectedIndex].name)}</span>` : nothing}
        ${sentence ? this.formatMessage(sentence) : nothing}
      </p>
      ${fix ? html`<button @click=${() => this.addVariant(fix)}>${this.t('finding.compareWith', 'Compare with')} <code>${fixLabel ? this.formatMessage(fixLabel) : fix.name}</code></button>` : nothing}
    `;
  }

  protected override updated(): void {
    const { scenario } = this.store.current;
    const { seekTarget } = this.store.player;
    const runs = this.store.runs.list;
    const selectedIndex = this.store.runs.selectedIndex;
    const run = runs[selectedIndex];
    const inputs = [run, run?.status?.revision, scenario];
    // Intermediate times of a seek are skipped, to save worker time.
    if (
      this.isRequestPending ||
      !run ||
      seekTarget !== undefined ||
      inputs.every((input, i) => input === this.lastInputs[i])
    )
      return;
    this.lastInputs = inputs;
    void this.fetchFinding();
  }

  private async fetchFinding(): Promise<void> {
    const { store } = this;
    const { scenario, driver } = store.current;
    const selectedIndex = store.runs.selectedIndex;
    const run = store.runs.list[selectedIndex];
    this.isRequestPending = true;
    // The store reports an engine failure.
    const response = await store.runs
      .callSelected('findings.explainRun', { scenario, index: selectedIndex })
      .catch(() => undefined);
    this.finding = response?.result ?? undefined;
    this.explainedRun = run;
    this.requestUpdate();
    if (response && scenario !== this.checkedScenario) {
      this.checkedScenario = scenario;
      const ineffectiveSettings = await store.pool
        .callEngine('findings.findIneffectiveSettings', { scenario, isReplay: !!driver })
        .catch(() => undefined);
      store.form.ineffectiveSettings = ineffectiveSettings ?? {};
      store.emitChange();
    }
    setTimeout(() => {
      this.isRequestPending = false;
      this.requestUpdate();
    }, POLL_DELAY_MS);
  }

  private async addVariant(fix: Variant): Promise<void> {
    this.finding = this.finding && { ...this.finding, fix: undefined };
    const isAdded = await this.store.editor.edit((draft) => {
      draft.variants = [...(draft.variants ?? []), fix];
    });
    if (isAdded) this.store.view.showRun();
  }
}

customElements.define('kf-finding', FindingLine);
