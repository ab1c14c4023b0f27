import { css, html, nothing } from 'lit';
import { baseStyles } from './base-styles.ts';
import { iconButton } from './icons.ts';
import { StoreElement } from './store-element.ts';

const STATUS_TIMEOUT_MS = 4000;

/** Renders the store's current notice: an error, or a status that is cleared after STATUS_TIMEOUT_MS. */
class NoticeElement extends StoreElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: block; }
      .notice { display: flex; align-items: center; gap: 10px; padding: 5px 6px 5px 14px;
        border-radius: var(--radius); background: var(--ink); color: var(--surface); box-shadow: var(--notice-shadow, none); }
      .error { border: 1px solid var(--danger); border-left-width: 4px; background: var(--surface); color: var(--ink); }
      p { flex: 1; padding: 4px 0; overflow-wrap: anywhere; white-space: pre-line; }
      button.quiet:enabled:hover { color: var(--ink); }
    `,
  ];

  private noticeWithTimeout?: object;

  protected override render() {
    const notice = this.store.notices.current;
    const content = notice
      ? html`<div class="notice ${notice.isError ? 'error' : ''}">
          <p>${typeof notice.content === 'string' ? notice.content : this.formatMessage(notice.content)} ${this.getRecoveryHint()}</p>
          ${iconButton('close', this.t('app.dismiss', 'Dismiss'), () => this.store.notices.clear())}
        </div>`
      : nothing;
    return html`<div role="alert">${notice?.isError ? content : nothing}</div>
      <div role="status">${notice?.isError ? nothing : content}</div>`;
  }

  protected override updated(): void {
    const notice = this.store.notices.current;
    if (!notice || notice.isError || notice === this.noticeWithTimeout) return;
    this.noticeWithTimeout = notice;
    setTimeout(() => this.store.notices.current === notice && this.store.notices.clear(), STATUS_TIMEOUT_MS);
  }

  private getRecoveryHint(): string {
    const isRecoverable = this.store.player.state === 'error' && this.store.player.duration > 0;
    return isRecoverable ? `\n${this.t('app.scenarioKept', 'Your scenario is kept. Press play to run it again.')}` : '';
  }
}

customElements.define('kf-notice', NoticeElement);
