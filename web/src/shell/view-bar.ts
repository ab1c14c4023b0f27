import { css, html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { baseStyles } from '../ui/base-styles.ts';
import { iconButton } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';

/** The chart options: scope (node or workload), rates or totals, and zoom. */
class ViewBar extends StoreElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: flex; align-items: center; gap: 8px; }
      .tools { display: flex; margin-left: auto; }
      select { max-width: 160px; }
    `,
  ];

  protected override render() {
    const { store } = this;
    const totals = !!store.view.options.totals;
    return html`
      ${this.renderScopes()}
      <div class="segmented" role="group" aria-label=${this.t('view.ratesOrTotals', 'Rates or totals')}>
        <button aria-pressed=${!totals} @click=${() => store.view.update({ totals: false })}>${this.t('view.rates', 'Rates')}</button>
        <button aria-pressed=${totals} @click=${() => store.view.update({ totals: true })}>${this.t('view.totals', 'Totals')}</button>
      </div>
      <div class="tools">
        ${iconButton('zoomOut', this.t('view.zoomOut', 'Zoom out'), () => store.view.zoom(2), !store.view.options.to)}
        ${iconButton('zoomIn', this.t('view.zoomIn', 'Zoom in'), () => store.view.zoom(0.5))}
        ${iconButton('download', this.t('panel.metrics', 'Metrics and export'), () => store.panels.openDialog('export'))}
      </div>
    `;
  }

  private renderScopes() {
    const { chartData } = this.store;
    const view = this.store.view.options;
    if (!chartData.scopes.length) return nothing;
    const handleChange = (event: Event) => this.store.view.update({ scope: (event.target as HTMLSelectElement).value });
    return html`<select aria-label=${this.t('view.scope', 'Chart scope')} @change=${handleChange}>
      ${chartData.scopes.map(
        ({ id, label }) =>
          html`<option value=${id} .selected=${live(id === (view.scope ?? ''))}>${this.formatMessage(label)}</option>`,
      )}
    </select>`;
  }
}

customElements.define('kf-view-bar', ViewBar);
