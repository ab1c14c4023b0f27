import { css, html, nothing } from 'lit';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { lazy } from '../ui/lazy.ts';
import { StoreElement } from '../ui/store-element.ts';

const fullWindow = { tag: 'kf-full-window', load: () => import('./full-window.ts') };

/** Links an embed to the full page, preserving the user's changes and the playhead. */
class FullPageLink extends StoreElement {
  static override properties = {
    pageUrl: { attribute: false },
    charts: { attribute: false },
    fragment: { state: true },
    fullWindowProperties: { state: true },
  };

  static override styles = [baseStyles, css`:host { flex: none; } .quiet { color: var(--muted); }`];

  /** If undefined, the full app opens in a dialog over the host page. */
  declare pageUrl?: string;
  /** The charts for the full page, instead of the embed's subset. */
  declare charts?: string[];
  declare private fragment?: string;
  declare private fullWindowProperties?: object;

  private linkedInputs?: unknown[];

  protected override render() {
    const label = html`${this.t('embed.openInKeyfall', 'Open in Keyfall')}${icon('external')}`;
    if (!this.pageUrl) return this.renderFullWindowButton(label);
    return html`<a class="button quiet" href=${this.url} target="_blank" @click=${this.openFullPage}>${label}</a>`;
  }

  /** Keeps `href` up to date, so that copying or middle-clicking the link works. */
  protected override updated(): void {
    const { scenario } = this.store.current;
    const { speed, state, playhead } = this.store.player;
    const view = this.store.view.options;
    const runs = this.store.runs.list;
    const inputs = [scenario, view, speed, state === 'running' || playhead];
    if (!this.pageUrl || !runs.length || inputs.every((input, i) => input === this.linkedInputs?.[i])) return;
    this.linkedInputs = inputs;
    void this.updateFragment();
  }

  private get url(): string {
    const [page] = this.pageUrl?.split('#') ?? [];
    return `${page}${page.includes('?') ? '&' : '?'}lang=${this.store.appearance.language}#${this.fragment ?? ''}`;
  }

  private async updateFragment(): Promise<void> {
    const { scenario } = this.store.current;
    const { speed, state, playhead } = this.store.player;
    const view = this.store.view.options;
    const sharedView = { ...view, charts: this.charts, speed, moment: state === 'running' ? 0 : playhead };
    // If the engine has stopped, the store reports it, and the previous fragment is kept.
    const shared = await this.store.pool
      .callEngine('scenario.share', { scenario, view: sharedView })
      .catch(() => undefined);
    this.fragment = shared?.fragment ?? this.fragment;
  }

  private async openFullPage(event: MouseEvent): Promise<void> {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    this.store.player.pause();
    await this.store.player.waitUntilSettled();
    await this.updateFragment();
    window.open(this.url, '_blank', 'noopener');
  }

  private renderFullWindowButton(label: unknown) {
    const openFullWindow = () => {
      const onClose = () => {
        this.fullWindowProperties = undefined;
      };
      this.fullWindowProperties = { charts: this.charts, onClose };
    };
    return html`<button class="quiet" aria-haspopup="dialog" @click=${openFullWindow}>${label}</button>
      ${this.fullWindowProperties ? lazy(fullWindow, this.store, this.fullWindowProperties) : nothing}`;
  }
}

customElements.define('kf-full-page-link', FullPageLink);
