import { css, html, nothing } from 'lit';
import { baseStyles } from './base-styles.ts';
import { iconButton } from './icons.ts';
import { lazy } from './lazy.ts';
import './notice.ts';
import type { Panel } from './panel.ts';
import { StoreElement } from './store-element.ts';

/** The modal container of the open dialog panel. The content determines the width. */
class Dialog extends StoreElement {
  static override properties = { panels: { attribute: false } };

  static override styles = [
    baseStyles,
    css`
      dialog { min-width: min(360px, 100vw - 16px); max-width: min(960px, 100vw - 16px); max-height: calc(100dvh - 16px - 8vh);
        margin-top: 8vh; padding: 0; border: 0; border-radius: 12px; background: var(--surface); color: inherit; box-shadow: var(--shadow); }
      dialog[open] { display: flex; flex-direction: column; }
      dialog::backdrop { background: #0b0d1080; }
      header { display: flex; align-items: center; justify-content: space-between; padding: 12px 12px 8px 20px; }
      .content { display: grid; grid-template-columns: minmax(0, auto); padding: 4px 20px 20px; overflow: auto; }
      kf-notice, .status { width: 0; min-width: 100%; padding: 0 20px; }
      kf-notice { padding-bottom: 16px; }
      @media (max-width: 700px) {
        dialog { max-height: calc(100dvh - 16px); margin-top: 8px; }
        header { padding-left: 14px; }
        .content, kf-notice, .status { padding-inline: 14px; }
      }
    `,
  ];

  declare panels: Panel[];

  protected override render() {
    const { store } = this;
    const panel = this.panels.find(({ id }) => id === store.panels.dialog?.id);
    const closeDialog = () => store.panels.dialog && store.panels.close(store.panels.dialog.id);
    // A pointer event on the backdrop targets the dialog element; one inside the dialog targets a child.
    const closeIfTargeted = (event: Event) => event.target === event.currentTarget && closeDialog();
    return html`<dialog aria-labelledby="heading" @cancel=${closeIfTargeted} @pointerdown=${closeIfTargeted}>
      ${
        panel
          ? html`<header>
                <h2 id="heading">${panel.label?.(this.t.bind(this))}</h2>
                ${iconButton('close', this.t('common.close', 'Close'), closeDialog)}
              </header>
              <div class="content">${lazy(panel, store, store.panels.dialog?.properties)}</div>
              <div class="status">${this.panels.filter(({ position }) => position === 'status').map((status) => lazy(status, store))}</div>
              <kf-notice ?hidden=${!store.notices.current} .store=${store}></kf-notice>`
          : nothing
      }
    </dialog>`;
  }

  protected override updated(): void {
    const dialog = this.renderRoot.querySelector('dialog') as HTMLDialogElement;
    if (!this.store.panels.dialog) dialog.close();
    else if (!dialog.open) dialog.showModal();
  }
}

customElements.define('kf-dialog', Dialog);
