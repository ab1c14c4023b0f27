import { css, html } from 'lit';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';

/** Edits the scenario as JSON. On an error, it keeps the text and selects the offending line. */
class JsonEditor extends StoreElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: grid; gap: 12px; width: 720px; max-width: 100%; }
      textarea { height: min(56vh, 560px); white-space: pre; }
      .row { justify-content: flex-end; }
    `,
  ];

  private get textarea(): HTMLTextAreaElement {
    return this.renderRoot.querySelector('textarea') as HTMLTextAreaElement;
  }

  protected override render() {
    return html`
      <textarea aria-label=${this.t('common.scenario', 'Scenario')} spellcheck="false" readonly></textarea>
      <div class="row">
        <button @click=${() => this.store.panels.close('json')}>${this.t('common.cancel', 'Cancel')}</button>
        <button class="primary" @click=${this.runScenario}>${this.t('form.runJson', 'Run')}</button>
      </div>
    `;
  }

  protected override async firstUpdated(): Promise<void> {
    this.textarea.value = (await this.store.editor.serialize({ includeTime: false })).text;
    // Text typed before the scenario arrives would be overwritten.
    this.textarea.readOnly = false;
  }

  private async runScenario(): Promise<void> {
    const { store, textarea } = this;
    if (await store.editor.load({ text: textarea.value, previous: store.current.scenario }))
      return store.panels.close('json');
    const error = store.notices.current?.content;
    if (typeof error !== 'object' || !error.line) return;
    const lines = textarea.value.split('\n');
    const end = lines.slice(0, error.line).join('\n').length;
    textarea.setSelectionRange(end - (lines[error.line - 1]?.length ?? 0), end);
    textarea.focus();
    textarea.scrollTop = (textarea.scrollHeight * error.line) / lines.length - textarea.clientHeight / 2;
  }
}

customElements.define('kf-json-editor', JsonEditor);
