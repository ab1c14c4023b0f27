import { css, html, nothing } from 'lit';
import type { Driver } from '../state/current-scenario.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';
import './control.ts';
import type { Control } from './control.ts';
import './events.ts';
import { type ControlSpec, findControl } from './control-spec.ts';
import { disclosureStyles } from './disclosure-styles.ts';
import { renderOverrideBadge } from './overrides.ts';
import { buildSections, type Section } from './sections.ts';
import './workloads.ts';

/** The height at the bottom of the viewport that the help text and the console may cover. */
const HELP_HEIGHT_PX = 130;

/** All of the scenario's controls, in collapsible sections. */
class Settings extends StoreElement {
  static override properties = { helpSpec: { state: true }, isOpenById: { state: true } };

  static override styles = [
    baseStyles,
    disclosureStyles,
    css`
      :host { display: flex; flex-direction: column; min-height: 100%; }
      .section { border-top: 1px solid var(--line); }
      .server-overrides { padding: 0 14px 0 16px; }
      .section:first-of-type { border-top: 0; }
      .section > summary { padding: 0 14px 0 12px; }
      .section > summary:hover { background: var(--sunken); }
      .section > summary b { flex: none; }
      .section[open] > summary .summary-text { visibility: hidden; }
      .section > .fields { padding: 0 14px 10px 16px; }
      .row { gap: 6px; padding-top: 4px; }
      .json-action { flex: 1; padding: 10px 14px 12px 16px; border-top: 1px solid var(--line); }
      /* Zero height, so that showing or hiding the help never shifts the hovered control. */
      .footer { position: sticky; bottom: 0; }
      .help { position: absolute; inset: auto 0 0; padding: 9px 14px 9px 16px; border-top: 1px solid var(--line);
        background: var(--surface); color: var(--muted); font-size: 12px; pointer-events: none; }
      .help b { color: var(--ink); font-weight: 500; }
      @media (max-width: 719px) { .help { display: none; } }
    `,
  ];

  declare private helpSpec?: ControlSpec;
  /** Sections that the user has toggled. The content of a closed section is not rendered. */
  declare private isOpenById: Record<string, boolean>;
  private previousDriver?: Driver;

  constructor() {
    super();
    this.isOpenById = {};
    this.addEventListener('explain', (event) => {
      const control = (event as CustomEvent<Control | null>).detail;
      const isAboveHelp = control && control.getBoundingClientRect().bottom < innerHeight - HELP_HEIGHT_PX;
      this.helpSpec = isAboveHelp ? control.spec : undefined;
    });
  }

  protected override render() {
    const { store, helpSpec } = this;
    const values = store.current.formValues;
    if (!store.current.isLoaded || !store.form.catalogue) return nothing;
    const strategy = findControl(store, 'strategy')?.choices?.find(({ value }) => value === values.strategy?.text);
    const allSections = buildSections(this.t.bind(this), values, strategy?.label);
    const listedNames = allSections.flatMap((section) => section.names);
    const [expiration, eviction, ...others] = allSections.map((section) => this.renderSection(section, listedNames));
    const renderWorkloads = () => store.current.driver?.panel ?? html`<kf-workloads .store=${store}></kf-workloads>`;
    const renderEvents = () => html`<kf-events .store=${store}></kf-events>`;
    const isWorkloadPath = (path: string) => !store.current.driver && path.startsWith('workloads.');
    return html`
      <kf-overrides class="server-overrides" .store=${store} path="server" .label=${this.t('common.server', 'Server')}></kf-overrides>
      ${this.renderDisclosure({ id: 'workloads', title: store.current.driver ? this.t('form.replay', 'Replay') : this.t('form.workloads', 'Workloads'), open: true, summary: values.workloads?.number.toString() }, renderWorkloads, isWorkloadPath)}
      ${expiration} ${eviction}
      ${this.renderDisclosure({ id: 'events', title: this.t('form.events', 'Events'), summary: String(store.current.eventTimes.length || '') }, renderEvents)}
      ${others}
      <div class="json-action"><button class="small" @click=${() => store.panels.openDialog('json')}>${this.t('panel.json', 'Edit as JSON')}</button></div>
      <div class="footer">${helpSpec ? html`<p class="help" aria-hidden="true"><b>${helpSpec.label}</b><br>${helpSpec.help} ${helpSpec.ineffectiveReason}</p>` : nothing}</div>
    `;
  }

  protected override updated(): void {
    const { driver } = this.store.current;
    if (driver && driver !== this.previousDriver) this.closest('.side')?.scrollTo(0, 0);
    this.previousDriver = driver;
  }

  private renderDisclosure(
    { id, title, open, summary }: Omit<Section, 'names'>,
    renderContent: () => unknown,
    includesPath?: (path: string) => boolean,
  ) {
    const handleToggle = ({ target }: Event) => {
      this.isOpenById = { ...this.isOpenById, [id]: (target as HTMLDetailsElement).open };
    };
    return html`<details class="section" ?open=${open} @toggle=${handleToggle}>
      <summary>${icon('chevron')}<b>${title}</b>${includesPath && renderOverrideBadge(this.store, includesPath)}<span class="summary-text">${summary}</span></summary>
      <div class="fields">${(this.isOpenById[id] ?? open) ? renderContent() : nothing}</div>
    </details>`;
  }

  private renderSection(section: Section, listedNames: string[]) {
    const { store } = this;
    const renderControls = (names: string[]) =>
      names.map((name) => {
        const spec = findControl(store, name);
        return spec
          ? html`<kf-control class=${name.includes('.') ? 'nested' : ''} .store=${store} .spec=${spec}></kf-control>`
          : nothing;
      });
    const unlistedNames = (store.form.catalogue?.settings ?? [])
      .filter(({ name, group }) => group === section.group && !listedNames.includes(name))
      .map(({ name }) => name);
    const actions = (section.actions ?? []).map(
      ({ label, command }) =>
        html`<button class="small" title=${command} ?disabled=${!store.player.isMidRun} @click=${() => store.commands.sendCommand(...command.split(' '))}>${label}</button>`,
    );
    const matchNames = (names: string[]) => (path: string) => names.includes(path.replace(/^config\./, ''));
    return this.renderDisclosure(
      section,
      () => html`
        ${renderControls(section.names)}
        ${unlistedNames.length ? html`<details class="more"><summary>${icon('chevron')}${this.t('common.more', 'More')}${renderOverrideBadge(store, matchNames(unlistedNames))}</summary><div class="fields">${renderControls(unlistedNames)}</div></details>` : nothing}
        ${actions.length ? html`<div class="row">${actions}</div>` : nothing}
      `,
      matchNames([...section.names, ...unlistedNames]),
    );
  }
}

customElements.define('kf-settings', Settings);
