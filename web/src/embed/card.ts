import { css, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import '../charts/charts.ts';
import '../playback/transport.ts';
import type { PanelId } from '../share/embed-options.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { lazy } from '../ui/lazy.ts';
import '../ui/notice.ts';
import type { LazyElement } from '../ui/panel.ts';
import { StoreElement } from '../ui/store-element.ts';
import { tokens } from '../ui/tokens.ts';
import './full-page-link.ts';

const caption = { tag: 'kf-about', load: () => import('../about/about.ts') };
const controlList = { tag: 'kf-control-list', load: () => import('../settings/control-list.ts') };
const selectionLabel = { tag: 'kf-selection-label', load: () => import('./selection-label.ts') };
const lesson = { tag: 'kf-lesson', load: () => import('../learn/lesson.ts') };

/** An embed's content: the full page's transport, charts, controls and panels, in a card. */
export class EmbedCard extends StoreElement {
  static override properties = {
    isReady: { attribute: false },
    hasCharts: { attribute: false },
    hasLesson: { attribute: false },
    controlNames: { attribute: false },
    panelIds: { attribute: false },
    commands: { attribute: false },
    resetCount: { attribute: false },
    pageUrl: { attribute: false },
  };

  static override styles = [
    // Shadow DOM blocks the page's selectors, but not inherited properties such as text-transform.
    css`:host { all: initial; }`,
    tokens,
    baseStyles,
    css`
      :host { display: block; direction: ltr;
        --lead-height: calc(170px * var(--keyfall-chart-scale, 1)); --chart-height: calc(110px * var(--keyfall-chart-scale, 1)); }
      :host([hidden]) { display: none; }
      section { overflow: hidden; border: 1px solid var(--line); border-radius: 10px; background: var(--surface); }
      header { display: flex; flex-wrap: wrap; align-items: center; justify-content: end; padding: 7px 8px 7px 16px; background: var(--page); }
      header button { color: var(--muted); }
      .title { flex: 1 1 100px; min-width: 0; font-size: 14px; font-weight: 600; overflow-wrap: anywhere; }
      kf-transport { padding: 7px 16px; border-block: 1px solid var(--line); margin-bottom: -1px; }
      .controls, .lesson { padding: 12px 16px; border-top: 1px solid var(--line); background: var(--page); }
      kf-about { padding: 10px 16px; border-top: 1px solid var(--line); font-size: 12px; }
      section .has-notice { padding: 10px 16px; }
    `,
  ];

  declare isReady: boolean;
  declare hasCharts: boolean;
  declare hasLesson: boolean;
  declare controlNames: string[];
  /** Load panels.ts before setting this to a list that is not empty. */
  declare panelIds: PanelId[];
  declare commands: string[];
  /** A change recreates the lesson and the panels, which discards the reader's answer and the console's log. */
  declare resetCount: number;
  /** The URL of the full page, if there is one. */
  declare pageUrl?: string;
  /** The charts that the scenario itself specifies, regardless of the `charts` attribute. */
  scenarioCharts?: string[];
  onReset?: () => void;

  constructor() {
    super();
    this.resetCount = 0;
  }

  protected override render() {
    const { store, hasLesson, controlNames, panelIds, commands } = this;
    const notice = html`<kf-notice class=${store.notices.current ? 'has-notice' : ''} .store=${store}></kf-notice>`;
    if (!this.isReady) return notice;
    const { about, credit, sample, server } = store.current.scenario;
    const title =
      store.scenarioText.title ||
      (panelIds.length && store.form.catalogue?.servers.find(({ name }) => name === server)?.label) ||
      this.t('app.untitledScenario', 'Untitled scenario');
    const hasCaption = about || credit || sample || store.runs.list.some((run) => run.status?.notices?.length);
    const { scope, variant } = store.view.options;
    const hasSelection = this.hasCharts && (scope || variant !== undefined);
    const canReset = hasLesson || controlNames.length || panelIds.length || store.editor.history.canUndo;
    return html`<section role="group" aria-label=${title}>
      <header>
        <p class="title">${hasLesson ? this.t('share.lesson', 'Lesson') : title}</p>
        ${canReset ? html`<button class="quiet" @click=${() => this.onReset?.()}>${this.t('embed.reset', 'Reset')}</button>` : nothing}
        <kf-full-page-link .store=${store} .pageUrl=${this.pageUrl} .charts=${this.scenarioCharts}></kf-full-page-link>
      </header>
      ${hasLesson ? html`<div class="lesson">${this.renderLazily(lesson)}</div>` : nothing}
      <kf-transport .store=${store}></kf-transport>
      ${notice}
      ${hasSelection ? this.renderLazily(selectionLabel) : nothing}
      ${this.hasCharts ? html`<kf-charts .store=${store}></kf-charts>` : nothing}
      ${controlNames.length ? html`<div class="controls">${this.renderLazily(controlList, { names: controlNames })}</div>` : nothing}
      ${panelIds.length ? html`<kf-embed-panels .store=${store} .panelIds=${panelIds} .commands=${commands} .resetCount=${this.resetCount}></kf-embed-panels>` : nothing}
      ${hasCaption ? this.renderLazily(caption) : nothing}
    </section>`;
  }

  protected override updated(): void {
    this.dataset.theme = this.store.appearance.theme;
    this.lang = this.store.appearance.language === 'zh' ? 'zh-Hans' : 'en';
  }

  /** Creates the element again when the value of `properties` changes, and after a reset. */
  private renderLazily(element: LazyElement, properties = {}) {
    const { store } = this;
    return guard([store, this.resetCount, JSON.stringify(properties)], () => lazy(element, store, properties));
  }
}

customElements.define('kf-embed-card', EmbedCard);
