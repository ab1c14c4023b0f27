import { css, html, nothing } from 'lit';
import type { Override } from '../engine/generated/form.ts';
import type { Store } from '../state/store.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';

/** With more overrides than this, the rest are in a disclosure. */
const MAX_EXPANDED_OVERRIDES = 2;

/** The console and the inspectors show the selected run, also while the charts overlay all runs. */
const appliesToSelectedRun = ({ runs }: Store, { run, exemptRuns }: Override) =>
  run === 0 ? !exemptRuns?.includes(runs.selectedIndex) : run === runs.selectedIndex;

/** Marks the summary of a disclosure whose controls, which `includesPath` selects, have an override in the selected run. */
export function renderOverrideBadge(store: Store, includesPath: (path: string) => boolean) {
  const isOverridden = Object.entries(store.current.loaded.form.overrides).some(
    ([path, overrides]) => includesPath(path) && overrides.some((override) => appliesToSelectedRun(store, override)),
  );
  const { translator } = store.appearance;
  return isOverridden
    ? html`<span class="badge overridden">${translator.t('override.badge', 'overridden')}</span>`
    : nothing;
}

/**
 * The events and variants that override the control at `path` in the runs that are shown, each
 * with a button that removes it. It dispatches "remove" before that button disappears.
 */
class Overrides extends StoreElement {
  static override properties = { path: {}, label: {} };

  static override styles = [
    baseStyles,
    css`
      :host { display: block; }
      [role="group"] { display: grid; gap: 4px; margin: 3px 0 4px; padding: 5px 8px; border-left: 3px solid var(--dead);
        border-radius: 0 var(--radius) var(--radius) 0; background: var(--sunken); font-size: 12px; }
      p { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 2px 8px; overflow-wrap: anywhere; }
      details p { margin-top: 4px; }
      summary { cursor: pointer; }
      button { min-height: calc(var(--control) - 6px); padding: 0 8px; }
    `,
  ];

  declare path: string;
  /** The control's label. */
  declare label: string;
  private isRemoving = false;

  protected override render() {
    const { current, view } = this.store;
    const affectsSelectedRun = (override: Override) => appliesToSelectedRun(this.store, override);
    const shown = (current.loaded.form.overrides[this.path] ?? []).filter(
      (override) => view.isOverlay || affectsSelectedRun(override),
    );
    if (!shown.length) return nothing;
    const expanded =
      shown.length > MAX_EXPANDED_OVERRIDES ? shown.filter(affectsSelectedRun).slice(0, MAX_EXPANDED_OVERRIDES) : shown;
    const collapsed = shown.filter((override) => !expanded.includes(override));
    const summary = expanded.length
      ? this.t('override.others', 'More overrides')
      : this.t('override.otherVariants', 'Variants use other values');
    return html`<div role="group" aria-label=${this.t('override.group', 'Overrides of {0}', this.label)}>
      ${expanded.map((override) => this.renderOverride(override))}
      ${collapsed.length ? html`<details><summary>${summary}</summary>${collapsed.map((override) => this.renderOverride(override))}</details>` : nothing}
    </div>`;
  }

  private renderOverride(override: Override) {
    const action = override.schedule
      ? this.t('override.removeEvent', 'Remove event')
      : this.t('override.removeVariant', 'Remove variant');
    const text = this.describeOverride(override);
    return html`<p><span>${text}</span> <button title=${text} @click=${() => this.removeOverride(override)}>${action}</button></p>`;
  }

  private describeOverride({ run, schedule, change }: Override): string {
    const { current, scenarioText } = this.store;
    const runName = scenarioText.formatRunName(current.loaded.runNames[run]);
    const changeText = this.formatMessage(change);
    if (!schedule) return this.t('override.byVariant', 'The variant "{0}" {1}.', runName, changeText);
    const scheduleText = this.formatMessage(schedule);
    return run
      ? this.t('override.byVariantEvent', '{0}, an event of the variant "{2}" {1}.', scheduleText, changeText, runName)
      : this.t('override.byEvent', '{0}, an event {1}.', scheduleText, changeText);
  }

  private async removeOverride({ removal, schedule }: Override): Promise<void> {
    // `removal` has an index, which is stale once the first click of a double click has been applied.
    if (this.isRemoving) return;
    this.isRemoving = true;
    const { editor, view } = this.store;
    const { isOverlay } = view;
    this.dispatchEvent(new Event('remove'));
    if ((await editor.applyFormEdit(removal)) && !schedule && !isOverlay) view.showRun(0);
    this.isRemoving = false;
  }
}

customElements.define('kf-overrides', Overrides);
