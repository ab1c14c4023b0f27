import { css, html, nothing } from 'lit';
import { baseStyles } from '../ui/base-styles.ts';
import { iconButton } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';
import './diagnosis-view.ts';
import './start-view.ts';
import { ImportSession, type InputFile } from './session.ts';

/** Accepts pasted text and dropped files, and shows the diagnosis of a server's INFO and configuration. */
class ImportDialog extends StoreElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; width: 880px; max-width: 100%; }
      textarea { width: 100%; height: 180px; white-space: pre; }
      textarea.parsed { height: 76px; }
      .inputs { gap: 8px; }
      .row .muted { flex: 1 1 220px; }
      ul { margin: 0; padding: 0; list-style: none; }
      .file { display: flex; align-items: center; gap: 6px; max-width: 100%; padding-left: 10px; border-radius: var(--radius); background: var(--sunken); }
      .file span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
      .problems { padding: 8px 12px; border: 1px solid var(--danger); border-left-width: 4px; border-radius: var(--radius); overflow-wrap: anywhere; }
      .problems li + li { margin-top: 4px; }
      [role="alert"]:not(:has(*)) { display: none; }
    `,
  ];

  private get session(): ImportSession {
    return ImportSession.getForStore(this.store);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.session.onChange = () => this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.session.handleDialogClose();
  }

  protected override firstUpdated(): void {
    if (!this.session.isBusy && !this.session.diagnosis) this.renderRoot.querySelector('textarea')?.focus();
  }

  protected override render() {
    const { session, store } = this;
    const { diagnosis, textInput } = session;
    const problems = [...session.rejections, ...session.problems];
    const openFilePicker = () => this.renderRoot.querySelector<HTMLInputElement>('[type="file"]')?.click();
    return html`
      <div class="stack inputs">
        <label for="input-text">${this.t('import.instructions', 'Paste INFO (twice, a minute apart, for current rates), redis.conf or CONFIG GET. A scenario, link, MONITOR capture or trace works too.')}</label>
        <textarea id="input-text" class=${diagnosis ? 'parsed' : ''} spellcheck="false" autocomplete="off" autocapitalize="off"
          placeholder=${'$ redis-cli INFO ALL\n# Server\nredis_version:…'} .value=${session.text}
          @input=${(event: InputEvent) => session.setText((event.target as HTMLTextAreaElement).value)}></textarea>
        <div class="row">
          <input type="file" multiple hidden @change=${this.handleFileSelection} />
          <button type="button" @click=${openFilePicker}>${this.t('import.chooseFiles', 'Choose files')}</button>
          <span class="muted" role="status">${session.isBusy ? this.t('import.reading', 'Reading…') : this.t('import.dropHint', 'Or drop them here. Nothing leaves this machine.')}</span>
          ${textInput ? this.renderOpenButton(textInput, 'primary') : nothing}
        </div>
        ${session.files.length ? html`<ul class="row">${session.files.map((inputFile) => this.renderFile(inputFile))}</ul>` : nothing}
      </div>
      <div role="alert">${problems.length ? html`<ul class="problems">${problems.map((problem) => html`<li>${this.formatMessage(problem)}</li>`)}</ul>` : nothing}</div>
      ${
        diagnosis
          ? html`<kf-diagnosis .store=${store} .diagnosis=${diagnosis}></kf-diagnosis>
              <kf-start .store=${store} .diagnosis=${diagnosis} .correctionError=${session.correctionError}></kf-start>`
          : nothing
      }
    `;
  }

  private renderFile(inputFile: InputFile) {
    return html`<li class="file">
      <span class="mono">${inputFile.file.name}</span>${this.renderOpenButton(inputFile, 'quiet')}
      ${iconButton('close', this.t('common.remove', 'Remove {0}', inputFile.file.name), () => this.session.removeFile(inputFile))}
    </li>`;
  }

  private renderOpenButton(inputFile: InputFile, className: string) {
    if (inputFile.kind === 'paste') return nothing;
    const label =
      inputFile.kind === 'trace'
        ? this.t('import.replayAsTrace', 'Replay as a trace')
        : this.t('common.openScenario', 'Open the scenario');
    return html`<button type="button" class=${className} @click=${() => this.session.openFile(inputFile)}>${label}</button>`;
  }

  private handleFileSelection(event: Event): void {
    const input = event.target as HTMLInputElement;
    this.session.addFiles([...(input.files ?? [])]);
    input.value = ''; // so that selecting the same file again fires a change event
  }
}

customElements.define('kf-import', ImportDialog);
