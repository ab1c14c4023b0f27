import { css, html } from 'lit';
import '../shell/app.ts';
import { createPanels } from '../shell/panels.ts';
import { bindShortcuts } from '../shell/shortcuts.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';

const panels = createPanels();

/** Shows the full app in a modal dialog over the host page, using the embed's store. */
class FullWindow extends StoreElement {
  static override styles = [
    baseStyles,
    css`
      dialog { width: 100vw; max-width: none; height: 100dvh; max-height: none; padding: 0; border: 0;
        background: var(--page); color: inherit; overscroll-behavior: contain; }
      dialog[open] { display: flex; flex-direction: column; }
      form { padding: 4px 6px; border-bottom: 1px solid var(--line); }
      @media (min-width: 1160px) and (min-height: 560px) {
        kf-app { flex: 1; height: auto; min-height: 0; }
      }
    `,
  ];

  declare charts?: string[];
  declare onClose: () => void;

  protected override render() {
    return html`<dialog aria-label="Keyfall">
      <form method="dialog"><button class="quiet">${icon('close')}${this.t('embed.exitFullWindow', 'Back to the page')}</button></form>
      <kf-app .store=${this.store} .panels=${panels}></kf-app>
    </dialog>`;
  }

  protected override firstUpdated(): void {
    const { store } = this;
    const dialog = this.renderRoot.querySelector('dialog') as HTMLDialogElement;
    const embedCharts = store.view.options.charts;
    dialog.addEventListener('close', () => {
      store.view.update({ charts: embedCharts });
      this.onClose();
    });
    store.view.update({ charts: this.charts });
    bindShortcuts(store, dialog);
    dialog.showModal();
  }
}

customElements.define('kf-full-window', FullWindow);
