import { css, html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Message } from '../engine/message.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon, iconButton } from '../ui/icons.ts';
import type { Panel } from '../ui/panel.ts';
import { StoreElement } from '../ui/store-element.ts';

const logo = html`<svg viewBox="0 0 20 20" width="20" height="20" aria-hidden="true">
  <path class="live" d="M1 1h5v5H1zM7.5 1h5v5h-5zM1 7.5h5v5H1zM1 14h5v5H1z" />
  <path class="dead" d="M7.5 7.5h5v5h-5z" />
  <path class="evicted" d="m14.7 12.2 4.6 2-2 4.6-4.6-2z" />
</svg>`;

/** The logo, the scenario and server menus, a button for each panel, and the undo, language and theme buttons. */
class Header extends StoreElement {
  static override properties = { panels: { attribute: false }, hasArticle: { attribute: false } };

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 8px; padding: 9px 12px 9px 16px; }
      h1 { display: flex; align-items: center; gap: 9px; margin-right: 12px; font-size: 17px; font-weight: 650; letter-spacing: -0.02em; }
      .live { fill: var(--live); }
      .dead { fill: var(--dead); }
      .evicted { fill: var(--evicted); }
      .menus { display: flex; flex: 1; gap: 8px; min-width: 0; }
      select { flex: none; }
      .presets { flex: 0 1 320px; width: 0; min-width: 150px; font-weight: 500; }
      nav, .tools { display: flex; align-items: center; gap: 2px; }
      nav .primary { margin-left: 6px; }
      .tools { padding-left: 8px; border-left: 1px solid var(--line); }
      @media (max-width: 1359px) {
        .new { width: var(--control); padding: 0; }
        .new span { display: none; }
      }
      @media (max-width: 1120px) {
        :host { padding-right: 16px; }
        nav { order: 1; flex: 1 1 100%; flex-wrap: wrap; margin-left: -11px; }
        nav .primary { margin-left: auto; }
        .tools { border: 0; }
      }
      @media (max-width: 719px) {
        h1 { flex: 1; margin: 0; }
        .menus { order: 1; flex: 1 1 100%; }
        .menus { gap: 6px; }
        .presets { flex: 1; min-width: 0; }
        nav { justify-content: space-between; gap: 0; margin-left: -5px; }
        nav button { padding: 0 5px; }
        nav .primary { margin: 0; padding: 0 8px; }
        .tools { padding: 0; }
        .shortcuts { display: none; }
      }
      @media (max-width: 374px) {
        h1 span { position: absolute; clip-path: inset(50%); }
        nav { margin-inline: -8px; font-size: 12px; }
        nav button { padding: 0 3px; }
        nav .primary { padding: 0 5px; }
      }
    `,
  ];

  declare panels: Panel[];
  declare hasArticle: boolean;

  protected override render() {
    const { store } = this;
    const isChinese = store.appearance.language === 'zh';
    const isDark = store.appearance.theme === 'dark';
    return html`
      <h1>${logo}<span>Keyfall</span></h1>
      <div class="menus">${this.renderPresets()}${this.renderNewButton()}${this.renderServers()}</div>
      <nav aria-label=${this.t('header.panels', 'Panels')}>${this.panels.map((panel) => this.renderPanelButton(panel))}</nav>
      <div class="tools">
        ${iconButton('undo', this.t('header.undo', 'Undo'), () => store.editor.undo(), !store.editor.history.canUndo)}
        ${iconButton('redo', this.t('header.redo', 'Redo'), () => store.editor.redo(), !store.editor.history.canRedo)}
        ${this.hasArticle ? this.renderArticleLink() : nothing}
        <button class="quiet" lang=${isChinese ? 'en' : 'zh-Hans'} @click=${() => store.appearance.setLanguage(isChinese ? 'en' : 'zh')}>
          ${isChinese ? 'English' : '中文'}
        </button>
        ${iconButton('theme', isDark ? this.t('theme.light', 'Light theme') : this.t('theme.dark', 'Dark theme'), () => store.appearance.setTheme(isDark ? 'light' : 'dark'))}
        <span class="shortcuts">${iconButton('keyboard', this.t('shortcut.title', 'Keyboard shortcuts'), () => store.panels.openDialog('shortcuts'))}</span>
      </div>
    `;
  }

  private renderPanelButton({ id, position, label, isUnlisted }: Panel) {
    if (!label || isUnlisted || (position !== 'dialog' && position !== 'side')) return nothing;
    const { store } = this;
    const isOpen = store.panels.sidePanel?.id === id;
    const togglePanel = () => {
      if (isOpen) store.panels.close(id);
      else if (position === 'side') store.panels.openSidePanel(id);
      else store.panels.openDialog(id);
    };
    return html`<button
      class=${id === 'share' ? 'primary' : 'quiet'}
      data-panel=${id}
      aria-haspopup=${position === 'dialog' ? 'dialog' : nothing}
      aria-expanded=${position === 'side' ? isOpen : nothing}
      @click=${togglePanel}
    >${label(this.t.bind(this))}</button>`;
  }

  private renderArticleLink() {
    const title = this.t('header.article', 'Article: How Redis expires and evicts keys');
    const href = this.store.appearance.language === 'zh' ? 'article.zh.html' : 'article.html';
    // A new tab keeps the undo history and any imported file.
    return html`<a class="button quiet icon" href=${href} target="_blank" aria-label=${title} title=${title}>${icon('book')}</a>`;
  }

  private renderNewButton() {
    const label = this.t('header.newScenario', 'New scenario');
    return html`<button class="new" aria-label=${label} title=${label} @click=${this.loadStarterScenario}>${icon('plus')}<span>${label}</span></button>`;
  }

  private async loadStarterScenario(): Promise<void> {
    const { editor, notices, panels, player, pool } = this.store;
    // The call waits for the current slice, which may never end.
    player.startStopTimeout();
    try {
      const scenario = await player.runExclusive(() => pool.callEngine('scenario.getStarter', {}));
      // The side panel would hide the settings that the user is about to edit.
      if ((await editor.load({ scenario })) && panels.sidePanel) panels.close(panels.sidePanel.id);
    } catch (error) {
      notices.showError(error as Message);
    }
  }

  private renderPresets() {
    const { store } = this;
    const presets = store.form.catalogue?.presets ?? [];
    const title = store.current.driver?.title ?? store.scenarioText.title;
    const selectedPreset = presets.find(({ name }) => name === store.current.loaded.labels.preset);
    const groups = [...new Set(presets.map((preset) => this.formatMessage(preset.group)))];
    const handleChange = (event: Event) => store.editor.load({ preset: (event.target as HTMLSelectElement).value });
    return html`<select class="presets" aria-label=${this.t('common.scenario', 'Scenario')} @change=${handleChange}>
      <option disabled ?hidden=${!!selectedPreset} .selected=${live(!selectedPreset)}>${title || this.t('header.customScenario', 'Custom scenario')}</option>
      ${groups.map(
        (group) => html`<optgroup label=${group}>
          ${presets
            .filter((preset) => this.formatMessage(preset.group) === group)
            .map(
              (preset) =>
                html`<option value=${preset.name} .selected=${live(preset === selectedPreset)}>${this.formatMessage(preset.title)}</option>`,
            )}
        </optgroup>`,
      )}
    </select>`;
  }

  private renderServers() {
    const { store } = this;
    const handleChange = (event: Event) => {
      const { value } = event.target as HTMLSelectElement;
      store.editor.edit((draft) => {
        draft.server = value;
      });
    };
    return html`<select aria-label=${this.t('common.server', 'Server')} @change=${handleChange}>
      ${store.form.catalogue?.servers.map(
        ({ name, label }) =>
          html`<option value=${name} .selected=${live(name === store.current.scenario.server)}>${label}</option>`,
      )}
    </select>`;
  }
}

customElements.define('kf-header', Header);
