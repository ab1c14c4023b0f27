import { css, html, nothing } from 'lit';
import type { Variant } from '../engine/generated/scenario.ts';
import type { Message } from '../engine/message.ts';
import { findField, listChoices } from '../settings/control-spec.ts';
import { getOrdinalStroke } from '../state/palette.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { iconButton } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';

const variantFields = ['server', 'strategy', 'ttl', 'ttlJitter'];

/** A variant's differences from the scenario, each as "name value". */
function listChanges({ name: _name, ignoreOverrides: _ignoreOverrides, config, ...fields }: Variant): string[] {
  const entries = Object.entries({ ...fields, ...config });
  return entries.map(([name, value]) => `${name} ${typeof value === 'object' ? JSON.stringify(value) : value}`);
}

/** Creates variants: one for every policy, version or strategy, or one change at a time. */
class Compare extends StoreElement {
  static override properties = { subject: { state: true }, omissionReasons: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 18px; }
      section, form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
      label { display: grid; grid-template-columns: 64px minmax(0, 1fr); align-items: center; gap: 8px; }
      form button { justify-self: end; }
      ul { margin: 0; padding: 0; list-style: none; }
      .variants { border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); }
      .variants li { display: flex; align-items: center; gap: 10px; min-height: 38px; padding: 3px 4px 3px 12px; }
      .variants li + li { border-top: 1px solid var(--line); }
      .variants div { flex: 1; min-width: 0; overflow-wrap: anywhere; }
      .variants code { display: block; color: var(--muted); font-size: 11px; }
      .variants label { display: flex; gap: 4px; min-height: 24px; color: var(--muted); font-size: 12px; }
      .variants input { margin-left: 0; }
      .heading { justify-content: space-between; }
    `,
  ];

  declare private subject: string;
  declare private omissionReasons: Message[];

  constructor() {
    super();
    this.subject = 'maxmemory-policy';
    this.omissionReasons = [];
  }

  protected override render() {
    const { variants = [] } = this.store.current.scenario;
    return html`
      <p class="muted">${this.t('compare.intro', 'Every variant receives the same requests, so any difference comes from what it changes.')}</p>
      <section>
        <h3 class="eyebrow">${this.t('compare.quick', 'Quick comparisons')}</h3>
        <div class="row">
          <button @click=${() => this.compareAll('policy')}>${this.t('compare.allPolicies', 'All policies')}</button>
          <button @click=${() => this.compareAll('server')}>${this.t('compare.allVersions', 'All versions')}</button>
          <button @click=${() => this.compareAll('strategy')}>${this.t('compare.allStrategies', 'All strategies')}</button>
        </div>
        ${this.omissionReasons.map((reason) => html`<p class="muted" role="status">${this.t('compare.omitted', 'Omitted: {0}', this.formatMessage(reason))}</p>`)}
        ${variants.some((variant) => variant.ignoreOverrides) ? html`<p role="status">${this.t('compare.eventsIgnored', 'An event changes a compared setting. The first run keeps that event, and the variants checked below ignore it.')}</p>` : nothing}
      </section>
      ${this.renderForm(variants)} ${variants.length ? this.renderVariants(variants) : nothing}
    `;
  }

  private renderForm(variants: Variant[]) {
    const { settings = [], fields } = this.store.form.catalogue ?? {};
    const variantsField = findField(fields, 'variants');
    const subjects = [
      ...(variantsField?.fields ?? [])
        .filter(({ name }) => variantFields.includes(name))
        .map((field) => ({ ...field, label: this.formatMessage(field.label) })),
      ...settings.map((setting) => ({ ...setting, label: setting.name })),
    ];
    const subject = subjects.find(({ name }) => name === this.subject);
    const choices =
      subject && listChoices(this.store, subject.kind === 'switch' ? { choices: ['yes', 'no'] } : subject);
    const example = { duration: '5m', share: '20%', bytes: '64mb' }[subject?.kind as string] ?? '10';
    const handleSubjectChange = ({ target }: Event) => {
      this.subject = (target as HTMLSelectElement).value;
    };
    return html`<form @submit=${this.addChange}>
      <h3 class="eyebrow">${this.t('compare.custom', 'One change at a time')}</h3>
      <label>${this.t('compare.setting', 'Setting')}
        <select @change=${handleSubjectChange}>
          ${subjects.map(({ name, label }) => html`<option value=${name} .selected=${name === this.subject}>${label}</option>`)}
        </select>
      </label>
      <label>${this.t('compare.value', 'Value')}
        ${choices ? html`<select name="value">${choices.map(({ value, label }) => html`<option value=${value}>${label}</option>`)}</select>` : html`<input name="value" required placeholder=${example} autocomplete="off">`}
      </label>
      <label>${this.t('compare.target', 'Apply to')}
        <select name="variant">
          <option value="">${this.t('compare.newVariant', 'A new variant')}</option>
          ${variants.map(({ name }, i) => html`<option value=${i}>${this.store.scenarioText.formatRunName(name) || i + 1}</option>`)}
        </select>
      </label>
      <button class="primary">${this.t('common.add', 'Add')}</button>
    </form>`;
  }

  private renderVariants(variants: Variant[]) {
    const { store } = this;
    const filterVariants = (shouldKeep: (index: number) => boolean) => {
      this.omissionReasons = [];
      return store.editor.edit((draft) => {
        draft.variants = draft.variants?.filter((_, i) => shouldKeep(i));
        if (!draft.variants?.length) draft.name = undefined;
      });
    };
    return html`<section>
      <div class="row heading">
        <h3 class="eyebrow">${this.t('compare.variants', 'Variants')}</h3>
        <button class="quiet" @click=${() => filterVariants(() => false)}>${this.t('compare.removeAll', 'Remove all')}</button>
      </div>
      <ul class="variants">
        ${variants.map((variant, index) => {
          const { color, style } = getOrdinalStroke(store.appearance.theme, index + 1);
          const name = this.store.scenarioText.formatRunName(variant.name) || index + 1;
          const details = listChanges(variant).filter(
            (change) => !variant.name?.includes(change) && !change.endsWith(` ${variant.name}`),
          );
          return html`<li>
            <span class="swatch ${style}" .style=${`--color: ${color}`}></span>
            <div>${name}${details.map((change) => html`<code>${change}</code>`)}${this.renderOverrideOption(variant, index)}</div>
            ${iconButton('close', this.t('common.remove', 'Remove {0}', name), () => filterVariants((i) => i !== index))}
          </li>`;
        })}
      </ul>
    </section>`;
  }

  /** The option is shown only if it has an effect, or is set. */
  private renderOverrideOption({ ignoreOverrides = false }: Variant, index: number) {
    const { editor, current, scenarioText } = this.store;
    if (!ignoreOverrides && !scenarioText.describeRunOverrides(current.loaded.runNames[index + 1]).length)
      return nothing;
    const toggleOption = () =>
      editor.edit((draft) => {
        const variant = draft.variants?.[index];
        if (variant) variant.ignoreOverrides = !variant.ignoreOverrides;
      });
    return html`<label><input type="checkbox" .checked=${ignoreOverrides} @change=${toggleOption}>${this.t('compare.ignoreOverrides', 'Ignore events that override it')}</label>`;
  }

  private async compareAll(subject: string): Promise<void> {
    const { store } = this;
    const isAccepted = await store.editor.edit(async (draft) => {
      const { scenario, omitted } = await store.pool.callEngine('form.compareAll', { scenario: draft, subject });
      Object.assign(draft, { name: scenario.name, variants: scenario.variants });
      this.omissionReasons = omitted ?? [];
    });
    if (isAccepted) store.view.showRun();
  }

  private async addChange(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const { store, subject } = this;
    const { value, variant: variantIndex } = Object.fromEntries(
      new FormData(event.target as HTMLFormElement),
    ) as Record<string, string>;
    const isAccepted = await store.editor.edit(async (draft) => {
      draft.variants ??= [];
      const index = variantIndex ? Number(variantIndex) : draft.variants.length;
      const original = draft.variants[index] ?? {};
      const change = variantFields.includes(subject)
        ? { [subject]: value }
        : { config: { ...original.config, [subject]: value } };
      const variant = { ...original, ...change };
      draft.variants[index] = { ...variant, name: listChanges(variant).join(', ').slice(0, 100) };
      draft.variants[index] = await store.pool.callEngine('form.protectVariant', { scenario: draft, index });
    });
    if (isAccepted) store.view.showRun();
  }
}

customElements.define('kf-compare', Compare);
