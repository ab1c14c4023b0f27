import { css, html, nothing } from 'lit';
import type { Request } from '../engine/generated/sizing.ts';
import type { Store } from '../state/store.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import './report-view.ts';
import { Search } from './search.ts';

type Goal = 'hitRate' | 'dead';

/** The form's values and its last search, which persist when the dialog is closed. */
interface DialogState {
  goal: Goal;
  fields: Record<'hitRate' | 'dead' | 'sizes' | 'seeds' | 'warmUp', string>;
  excludedPolicies: Set<string>;
  search?: Search;
}

const dialogStates = new WeakMap<Store, DialogState>();

/** Searches for the minimum memory for a hit rate, or for the settings that limit dead memory. */
class SizingDialog extends StoreElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; width: 900px; max-width: 100%; }
      .goal { gap: 8px 16px; }
      .goal input { width: 72px; }
      .goal .primary { margin-left: auto; }
      summary { width: max-content; color: var(--muted); cursor: pointer; }
      details .stack { margin-top: 10px; }
      fieldset { display: grid; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); gap: 4px 12px; margin: 0; padding: 0; border: 0; }
      legend { padding: 0 0 4px; }
      fieldset label { display: flex; align-items: center; gap: 4px; min-height: 24px; }
      .field { display: grid; flex: 1 1 140px; gap: 3px; }
      .progress progress { flex: 1; min-width: 80px; }
      .problem { padding: 8px 12px; border: 1px solid var(--danger); border-left-width: 4px; border-radius: var(--radius); overflow-wrap: anywhere; }
    `,
  ];

  private get dialogState(): DialogState {
    const state = dialogStates.get(this.store) ?? {
      goal: 'hitRate',
      fields: { hitRate: '95', dead: '5', sizes: '', seeds: '3', warmUp: '' },
      excludedPolicies: new Set<string>(),
    };
    dialogStates.set(this.store, state);
    return state;
  }

  private get policies(): string[] {
    return [
      ...(this.store.form.catalogue?.settings.find(({ name }) => name === 'maxmemory-policy')?.choices ?? []),
    ].sort();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.store.player.state === 'running') this.store.player.pause(); // the trials use all cores
    this.startSearch();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.dialogState.search?.stop();
  }

  protected override render() {
    const { goal, search } = this.dialogState;
    const renderTab = (tabGoal: Goal, label: string) =>
      html`<button type="button" aria-pressed=${tabGoal === goal} @click=${() => this.startSearch(tabGoal)}>${label}</button>`;
    const submit = (event: Event) => {
      event.preventDefault();
      this.startSearch();
    };
    return html`
      <form class="stack" @submit=${submit}>
        <div class="row goal">
          <div class="segmented" role="group" aria-label=${this.t('sizing.goal', 'Goal')}>${renderTab('hitRate', this.t('common.memory', 'Memory'))}${renderTab('dead', this.t('sizing.deadKeysGoal', 'Dead keys'))}</div>
          <label class="row">
            ${goal === 'hitRate' ? this.t('sizing.hitRateTarget', 'Minimum memory for a hit rate of') : this.t('sizing.deadMemoryTarget', 'Settings that keep dead memory under')}
            <span>${this.renderNumber(goal, 0.01, 99.99, 'any', true)} %</span>
          </label>
          <button class="primary">${this.t('sizing.search', 'Search')}</button>
        </div>
        ${this.renderAdvancedFields()}
      </form>
      ${search ? this.renderProgress(search) : nothing}
      ${search?.problem ? html`<p class="problem" role="alert">${this.formatMessage(search.problem)}</p>` : nothing}
      ${search?.report && !search.problem ? html`<kf-sizing-report .store=${this.store} .search=${search} .report=${search.report} .finished=${search.state === 'finished'}></kf-sizing-report>` : nothing}
    `;
  }

  private renderNumber(name: keyof DialogState['fields'], min: number, max: number, step: string, required = false) {
    return html`<input type="number" name=${name} min=${min} max=${max} step=${step} ?required=${required}
      .value=${this.dialogState.fields[name]} @input=${this.storeField} />`;
  }

  private renderAdvancedFields() {
    const { goal, fields, excludedPolicies } = this.dialogState;
    const toggle = (policy: string) => excludedPolicies.delete(policy) || excludedPolicies.add(policy);
    // A browser cannot focus an invalid field inside closed <details>, and would silently ignore the submit.
    const expandOnInvalid = {
      capture: true,
      handleEvent: (event: Event) => Object.assign(event.currentTarget as HTMLDetailsElement, { open: true }),
    };
    return html`<details @invalid=${expandOnInvalid}>
      <summary>${this.t('sizing.options', 'Options')}</summary>
      <div class="stack">
        <fieldset ?hidden=${goal === 'dead'}>
          <legend>${this.t('sizing.policyList', 'Policies')}</legend>
          ${this.policies.map(
            (policy) =>
              html`<label class="mono"><input type="checkbox" .checked=${!excludedPolicies.has(policy)} @change=${() => toggle(policy)} />${policy}</label>`,
          )}
        </fieldset>
        <div class="row">
          <label class="field" ?hidden=${goal === 'dead'}>${this.t('sizing.sizeList', 'Sizes, if not automatic')}
            <input name="sizes" placeholder="64mb, 128mb, 1gb" spellcheck="false" .value=${fields.sizes} @input=${this.storeField} />
          </label>
          <label class="field">${this.t('sizing.seedCount', 'Seeds')}${this.renderNumber('seeds', 1, 50, '1')}</label>
          <label class="field">${this.t('sizing.warmUpRatio', 'Warm-up, % of the run')}
            <input type="number" name="warmUp" min="0" max="99" placeholder=${this.store.current.driver ? '0' : '50'} .value=${fields.warmUp} @input=${this.storeField} />
          </label>
        </div>
      </div>
    </details>`;
  }

  private renderProgress(search: Search) {
    if (search.state === 'finished' || search.problem) return nothing;
    const completedCount = search.report?.runs.length ?? 0;
    if (search.state === 'stopped')
      return html`<p class="muted">${this.t('sizing.searchStopped', 'Stopped after {0} {0|run|runs}. Search resumes from there.', completedCount)}</p>`;
    return html`<div class="row progress">
      <progress aria-label=${this.t('common.progress', 'Progress')} max=${completedCount + search.pendingCount + 1} value=${completedCount}></progress>
      <span class="muted">${this.t('sizing.runsCompleted', '{0} {0|run|runs} completed', completedCount)}</span>
      <button type="button" @click=${() => search.stop()}>${this.t('sizing.stop', 'Stop')}</button>
    </div>`;
  }

  private storeField(event: Event): void {
    const { name, value } = event.target as HTMLInputElement;
    this.dialogState.fields[name as keyof DialogState['fields']] = value;
  }

  private startSearch(goal = this.dialogState.goal): void {
    const { dialogState: state, store } = this;
    const { hitRate, dead, sizes, seeds, warmUp } = state.fields;
    const request: Request = { seeds: Number(seeds), warmUp: warmUp && `${warmUp}%` };
    if (goal === 'dead') request.dead = `${dead}%`;
    else {
      request.hitRate = `${hitRate}%`;
      request.policies = this.policies.filter((policy) => !state.excludedPolicies.has(policy));
      request.sizes = sizes.split(/[,，]/).filter((size) => size.trim());
    }
    state.goal = goal;
    state.search = new Search(store.current.scenario, store.current.driver, request, state.search);
    state.search.onChange = () => this.requestUpdate();
    this.requestUpdate();
  }
}

customElements.define('kf-sizing', SizingDialog);
