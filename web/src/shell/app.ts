import { html, nothing } from 'lit';
import '../charts/charts.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon, iconButton } from '../ui/icons.ts';
import { tokens } from '../ui/tokens.ts';
import '../ui/dialog.ts';
import './header.ts';
import { lazy, reportLoadFailure } from '../ui/lazy.ts';
import { layout } from './layout.ts';
import '../ui/notice.ts';
import type { Panel } from '../ui/panel.ts';
import { StoreElement } from '../ui/store-element.ts';
import '../playback/transport.ts';
import { SideColumn } from './side-column.ts';
import './view-bar.ts';

/** The full page: it only arranges components around one store. */
export class App extends StoreElement {
  static override properties = {
    panels: { attribute: false },
    hasArticle: { attribute: false },
    isDragging: { state: true },
  };
  static override styles = [tokens, baseStyles, layout];

  declare panels: Panel[];
  /** True if the site's article is next to the page. */
  declare hasArticle: boolean;
  declare private isDragging: boolean;
  private readonly sideColumn = new SideColumn(this);
  private readonly consoleObserver = new ResizeObserver(([entry]) =>
    // Deferred, because a layout change inside the callback is reported as an observer loop.
    requestAnimationFrame(() => this.style.setProperty('--console-height', `${entry.contentRect.height}px`)),
  );

  constructor() {
    super();
    this.addEventListener('dragover', (event) => {
      this.isDragging = !!event.dataTransfer?.types.includes('Files');
      if (this.isDragging) event.preventDefault();
    });
    this.addEventListener('dragleave', () => {
      this.isDragging = false;
    });
    this.addEventListener('drop', (event) => {
      this.isDragging = false;
      const files = [...(event.dataTransfer?.files ?? [])];
      if (!files.length || event.defaultPrevented) return;
      event.preventDefault();
      void this.importFiles(files);
    });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    void this.updateComplete.then(() =>
      this.consoleObserver.observe(this.renderRoot.querySelector('.console') as Element),
    );
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.consoleObserver.disconnect();
  }

  protected override render() {
    const { store } = this;
    const panel = this.panels.find(({ id }) => id === store.panels.sidePanel?.id);
    return html`
      <kf-header role="banner" .store=${store} .panels=${this.panels} .hasArticle=${this.hasArticle}></kf-header>
      <section class="toolbar" aria-label=${this.t('app.playback', 'Playback')}>
        <kf-transport .store=${store}></kf-transport>
        <kf-view-bar .store=${store}></kf-view-bar>
      </section>
      <div class="columns ${panel ? 'with-panel' : ''} ${panel?.id === 'lessons' && store.editor.lessonId ? 'with-lesson' : ''}">
        <section class="side ${this.sideColumn.isExpanded ? '' : 'folded'}" aria-label=${panel?.label?.(this.t.bind(this)) ?? this.t('app.settings', 'Settings')}>
          ${panel ? this.renderSidePanel(panel) : this.renderSheetHandle(this.t('app.settings', 'Settings'))}
          <div ?hidden=${!!panel}>${this.renderPanelsAt('settings')}</div>
        </section>
        <main tabindex="0">
          <div class="summary">${this.renderPanelsAt('finding')}</div>
          <kf-charts expandable .store=${store}></kf-charts>
          ${this.renderPanelsAt('below')}
        </main>
        <aside class="inside" aria-label=${this.t('app.internals', 'Server internals')}>${this.renderPanelsAt('inside')}</aside>
      </div>
      <div class="console">${this.renderPanelsAt('console')}</div>
      <div class="notices" ?hidden=${!!store.panels.dialog}>${this.renderPanelsAt('status')}<kf-notice .store=${store}></kf-notice></div>
      <kf-dialog .store=${store} .panels=${this.panels}></kf-dialog>
      ${this.isDragging && !store.panels.dialog ? html`<div class="drop">${this.t('app.dropHint', 'Drop a capture, trace, INFO, redis.conf or scenario. It stays on this machine.')}</div>` : nothing}
    `;
  }

  protected override updated(): void {
    const { theme } = this.store.appearance;
    const { state } = this.store.player;
    Object.assign(this.dataset, { theme, state });
  }

  private async importFiles(files: File[]): Promise<void> {
    const module = await import('../import/session.ts').catch(() => reportLoadFailure(this.store));
    module?.ImportSession.getForStore(this.store).addFiles(files);
  }

  private renderPanelsAt(position: Panel['position']) {
    // The charts have priority: no panel is fetched until the first scenario has loaded.
    if (this.store.player.state === 'loading') return nothing;
    return this.panels.filter((panel) => panel.position === position).map((panel) => lazy(panel, this.store));
  }

  private renderSheetHandle(label?: string) {
    const { sideColumn } = this;
    return html`<button class="handle" aria-expanded=${sideColumn.isExpanded} @click=${() => sideColumn.toggle()}>${label}${icon('chevron')}</button>`;
  }

  private renderSidePanel(panel: Panel) {
    const { store } = this;
    const label = panel.label?.(this.t.bind(this));
    return html`
      <header>
        <h2><span>${label}</span>${this.renderSheetHandle(label)}</h2>
        ${iconButton('close', this.t('app.backToSettings', 'Back to settings'), () => store.panels.close(panel.id))}
      </header>
      <div class="panel">${lazy(panel, store, store.panels.sidePanel?.properties)}</div>
    `;
  }
}

customElements.define('kf-app', App);
