import { css, html, nothing } from 'lit';
import { describeSelection } from '../share/selection.ts';
import { StoreElement } from '../ui/store-element.ts';

/** Names the variant and the scope that an embed's charts are limited to. */
class SelectionLabel extends StoreElement {
  static override styles = css`p { margin: 10px 16px 0; color: var(--muted); font-size: 12px; }`;

  protected override render() {
    const selection = describeSelection(this.store);
    return selection ? html`<p>${selection}</p>` : nothing;
  }
}

customElements.define('kf-selection-label', SelectionLabel);
