import { html, nothing, type ReactiveController } from 'lit';
import type { Message } from '../engine/message.ts';
import type { StoreElement } from '../ui/store-element.ts';
import type { Format } from './files.ts';
import { buildReport } from './report.ts';

/** Builds one report at a time for a dialog, tracks its progress, and cancels it when the dialog closes. */
export class ReportTask implements ReactiveController {
  #abortController?: AbortController;
  #progress?: number;
  readonly #host: StoreElement;

  constructor(host: StoreElement) {
    this.#host = host;
    host.addController(this);
  }

  hostDisconnected(): void {
    this.cancel();
  }

  cancel(): void {
    this.#abortController?.abort();
    this.#setProgress(undefined);
  }

  /** Cancels the previous report. Returns undefined if this one is cancelled, or fails and has shown its error. */
  async buildReport(format: Format): Promise<Blob | undefined> {
    this.cancel();
    this.#abortController = new AbortController();
    const { signal } = this.#abortController;
    const { store } = this.#host;
    try {
      const content = await buildReport(store, format, { signal, onProgress: (ratio) => this.#setProgress(ratio) });
      return signal.aborted ? undefined : content;
    } catch (error) {
      if (!signal.aborted) store.notices.showError(error as Message);
      return undefined;
    } finally {
      if (!signal.aborted) this.#setProgress(undefined);
    }
  }

  renderProgress() {
    if (this.#progress === undefined) return nothing;
    return html`<label class="row muted">${this.#host.t('export.simulating', 'Simulating the whole run…')}
      <progress value=${this.#progress}></progress></label>`;
  }

  #setProgress(ratio: number | undefined): void {
    this.#progress = ratio;
    this.#host.requestUpdate();
  }
}
