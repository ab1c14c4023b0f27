import { css, html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { formatValue } from '../charts/format.ts';
import type { FieldEntry } from '../engine/generated/form.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon, iconButton } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';
import './control.ts';
import { type ControlSpec, createFieldControl, findField } from './control-spec.ts';
import { disclosureStyles } from './disclosure-styles.ts';
import { renderOverrideBadge } from './overrides.ts';

const primaryFields = ['pattern', 'rate', 'keys', 'zipf', 'valueSize', 'ttl', 'ttlJitter', 'writes'];

/** A form for each workload, with the fields that its pattern uses. */
class Workloads extends StoreElement {
  static override styles = [
    baseStyles,
    disclosureStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
      .workload { padding: 0 10px 0 8px; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); }
      .workload > summary { min-height: var(--control); }
      .workload > summary b { font-weight: 500; }
      .workload > .fields { padding: 2px 0 8px 2px; }
      .heading, .tier { display: flex; align-items: center; justify-content: space-between; gap: 6px; }
      .tier .fields { flex: 1; }
      .add, .remove { justify-self: start; }
      .add { margin: -2px 0 -4px -2px; padding-left: 6px; color: var(--muted); }
    `,
  ];

  protected override render() {
    const listField = findField(this.store.form.catalogue?.fields, 'workloads');
    const count = this.store.current.formValues.workloads?.number ?? 0;
    return html`
      ${Array.from({ length: count }, (_, index) => this.renderWorkload(index, listField?.fields ?? []))}
      <button class="quiet small add" ?disabled=${count === listField?.max} @click=${() => this.addItem('workloads')}>${icon('plus')}${this.t('form.addWorkload', 'Add a workload')}</button>
    `;
  }

  private renderWorkload(index: number, fields: FieldEntry[]) {
    const path = `workloads.${index}`;
    const getValue = (name: string) => this.store.current.formValues[`${path}.${name}`];
    const applicableFields = fields.filter(
      ({ patterns }) => patterns?.includes(getValue('pattern')?.text ?? '') ?? true,
    );
    const renderFields = (isPrimary: boolean) =>
      repeat(
        applicableFields.filter(({ name }) => primaryFields.includes(name) === isPrimary),
        ({ name }) => name,
        (field) => this.renderField(path, field),
      );
    const isWorkloadPath = (candidate: string) => candidate.startsWith(`${path}.`);
    const isSecondaryPath = (candidate: string) =>
      isWorkloadPath(candidate) && !primaryFields.includes(candidate.split('.')[2]);
    const [rate, ttl] = [getValue('rate')?.number, getValue('ttl')?.text];
    const summaryParts = [rate ? formatValue(rate, 'rate') : getValue('pattern')?.text, ttl && `TTL ${ttl}`];
    return html`<details class="workload">
      <summary>${icon('chevron')}<b>${getValue('name')?.text}</b>${renderOverrideBadge(this.store, isWorkloadPath)}<span class="summary-text">${summaryParts.filter(Boolean).join(' · ')}</span></summary>
      <div class="fields">
        ${renderFields(true)}
        <details class="more">
          <summary>${icon('chevron')}${this.t('common.more', 'More')}${renderOverrideBadge(this.store, isSecondaryPath)}</summary>
          <div class="fields">${renderFields(false)}</div>
        </details>
        <button class="small remove" @click=${() => this.removeItem(path)}>${this.t('form.removeWorkload', 'Remove this workload')}</button>
      </div>
    </details>`;
  }

  private renderControl(spec: ControlSpec) {
    return html`<kf-control .store=${this.store} .spec=${spec}></kf-control>`;
  }

  private renderField(workloadPath: string, field: FieldEntry): TemplateResult {
    const { store } = this;
    const path = `${workloadPath}.${field.name}`;
    if (field.kind === 'list') return this.renderTiers(path, field);
    const nestedFields = store.current.formValues[path] && field.fields;
    return html`${this.renderControl(createFieldControl(store, workloadPath, field))}
    ${nestedFields ? html`<div class="fields nested">${nestedFields.map((nestedField) => this.renderControl(createFieldControl(store, path, nestedField)))}</div>` : nothing}`;
  }

  private renderTiers(path: string, listField: FieldEntry) {
    const { store } = this;
    const label = this.formatMessage(listField.label);
    const tierPaths = Array.from({ length: store.current.formValues[path]?.number ?? 0 }, (_, i) => `${path}.${i}`);
    return html`
      <div class="heading" title=${this.formatMessage(listField.help)}>${label} ${iconButton('plus', this.t('form.addTier', 'Add a tier to: {0}', label), () => this.addItem(path))}</div>
      ${tierPaths.length && store.current.loaded.form.overrides[path] ? html`<kf-overrides .store=${store} .path=${path} .label=${label}></kf-overrides>` : nothing}
      ${tierPaths.map(
        (tierPath) => html`<div class="tier nested">
          <div class="fields">${listField.fields?.map((column) => this.renderControl({ ...createFieldControl(store, tierPath, column), sliderSteps: undefined }))}</div>
          ${iconButton('close', this.t('form.removeTier', 'Remove this tier'), () => this.removeItem(tierPath))}
        </div>`,
      )}
    `;
  }

  private addItem(path: string): void {
    void this.store.editor.applyFormEdit({ operation: 'add', path });
  }

  private removeItem(path: string): void {
    void this.store.editor.applyFormEdit({ operation: 'remove', path });
  }
}

customElements.define('kf-workloads', Workloads);
