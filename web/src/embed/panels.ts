import { css, html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { PanelId } from '../share/embed-options.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { lazy } from '../ui/lazy.ts';
import type { LazyElement } from '../ui/panel.ts';
import { StoreElement } from '../ui/store-element.ts';
import './console-panel.ts';

const lazyElements: Record<Exclude<PanelId, 'console'>, LazyElement> = {
  map: { tag: 'kf-map', load: () => import('../inside/map.ts') },
  cycle: { tag: 'kf-cycle', load: () => import('../inside/cycle.ts') },
  eviction: { tag: 'kf-eviction', load: () => import('../inside/eviction.ts') },
  compare: { tag: 'kf-embed-compare', load: () => import('./compare-panel.ts') },
};

/** Arranges an embed's panels, side by side where the width allows. They all use the embed's store. */
class EmbedPanels extends StoreElement {
  static override properties = {
    panelIds: { attribute: false },
    commands: { attribute: false },
    resetCount: { attribute: false },
  };

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-wrap: wrap; }
      .panel { display: grid; flex: 1 1 max(320px, 34%); grid-template-columns: minmax(0, 1fr); gap: 8px; align-content: start;
        min-width: 0; margin-left: -1px; padding: 12px 16px; border: solid var(--line); border-width: 1px 0 0 1px; background: var(--page); }
      .console { align-content: stretch; padding: 0; }
      .compare { flex-basis: 100%; }
      /* The height of these panels changes with every step, which must not shift the host page. */
      .cycle, .eviction { min-height: 300px; }
    `,
  ];

  declare panelIds: PanelId[];
  declare commands: string[];
  /** A change recreates the panels. */
  declare resetCount: number;

  protected override render() {
    return repeat(
      this.panelIds,
      (id) => id,
      (id) => html`<div class="panel ${id}">${keyed(this.resetCount, this.renderPanel(id))}</div>`,
    );
  }

  private renderPanel(id: PanelId) {
    const { store } = this;
    if (id === 'console') return html`<kf-embed-console .store=${store} .commands=${this.commands}></kf-embed-console>`;
    const headings: Partial<Record<PanelId, string>> = {
      cycle: this.t('inspector.cycle', 'Expire cycle'),
      eviction: this.t('inspector.eviction', 'Eviction'),
    };
    return html`${headings[id] ? html`<h2>${headings[id]}</h2>` : nothing}${lazy(lazyElements[id], store)}`;
  }
}

customElements.define('kf-embed-panels', EmbedPanels);
