import { css, html } from 'lit';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import { TraceChecks } from './checks.ts';

/** The progress of each trace that is being validated. */
class CheckList extends StoreElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: block; }
      .check { margin-bottom: 8px; padding: 6px 6px 6px 14px; border: 1px solid var(--edge); border-radius: var(--radius);
        background: var(--surface); box-shadow: var(--notice-shadow, none); }
      span { overflow-wrap: anywhere; }
      progress { flex: 1; width: 120px; }
    `,
  ];

  private readonly handleProgress = () => this.requestUpdate();

  private get checks(): TraceChecks {
    return TraceChecks.getForStore(this.store);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.checks.addEventListener('change', this.handleProgress);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.checks.removeEventListener('change', this.handleProgress);
  }

  protected override render() {
    return html`<div aria-live="polite">${this.checks.pending.map(
      (check) => html`<div class="row check">
        <span>${this.t('replay.checking', 'Checking {0}', check.file.name)}</span>
        <progress aria-label=${this.t('common.progress', 'Progress')} value=${check.progress}></progress>
        <button @click=${() => this.checks.cancel([check])}>${this.t('common.cancel', 'Cancel')}</button>
      </div>`,
    )}</div>`;
  }
}

customElements.define('kf-trace-checks', CheckList);
