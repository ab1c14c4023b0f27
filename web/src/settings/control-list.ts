import { css, html, nothing } from 'lit';
import { StoreElement } from '../ui/store-element.ts';
import './control.ts';
import { findControl } from './control-spec.ts';

/** Renders the controls in `names`, which `findControl` resolves. */
class ControlList extends StoreElement {
  static override properties = { names: { attribute: false } };
  static override styles = css`
    :host { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(240px, 100%), 1fr)); gap: 6px 24px; }
    p { margin: 0; color: var(--muted); }
  `;

  declare names: string[];

  protected override render() {
    return this.names.map((name) => {
      const spec = findControl(this.store, name);
      if (spec) return html`<kf-control .store=${this.store} .spec=${spec}></kf-control>`;
      const isFormLoaded = this.store.form.catalogue && this.store.current.isLoaded;
      return isFormLoaded
        ? html`<p>${this.t('form.unknownControl', 'This scenario has no setting or field called "{0}".', name)}</p>`
        : nothing;
    });
  }
}

customElements.define('kf-control-list', ControlList);
