import { css, html, nothing } from 'lit';
import '../compare/differences.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { lazy } from '../ui/lazy.ts';
import { StoreElement } from '../ui/store-element.ts';

const variantsForm = { tag: 'kf-compare', load: () => import('../compare/panel.ts') };

/** The table of the variants' differences, and the form that edits the variants. */
class ComparePanel extends StoreElement {
  static override properties = { isFormOpen: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
      summary { padding: 3px 0; color: var(--muted); cursor: pointer; }
      details[open] summary { margin-bottom: 6px; }
    `,
  ];

  declare private isFormOpen: boolean;

  protected override willUpdate(): void {
    // Without variants there is no table, so the form is the panel's only content.
    this.isFormOpen ??= !this.store.current.scenario.variants?.length;
  }

  protected override render() {
    const { store, isFormOpen } = this;
    const handleToggle = ({ target }: Event) => {
      this.isFormOpen = (target as HTMLDetailsElement).open;
    };
    return html`<kf-differences .store=${store} .hidesAllMetrics=${true}></kf-differences>
      <details ?open=${isFormOpen} @toggle=${handleToggle}>
        <summary>${this.t('embed.editVariants', 'Edit the variants')}</summary>
        ${isFormOpen ? lazy(variantsForm, store) : nothing}
      </details>`;
  }
}

customElements.define('kf-embed-compare', ComparePanel);
