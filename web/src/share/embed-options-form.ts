import lessons from 'keyfall:lessons';
import { css, html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import {
  DEFAULT_CHARTS,
  getDefaultAutoplay,
  NO_CHARTS,
  PANEL_IDS,
  type PanelId,
  splitLines,
  splitList,
} from './embed-options.ts';
import { type EmbedOptions, hasConsole } from './snippets.ts';

const getInputValue = (event: Event) => (event.target as HTMLInputElement).value;

const toggleItem = (list: string[], item: string) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

function renderCheckbox(label: string, isChecked: boolean, onChange: () => void, isDisabled = false) {
  return html`<label><input type="checkbox" .checked=${live(isChecked)} ?disabled=${isDisabled} @change=${onChange}>${label}</label>`;
}

/** Edits an embed's attributes, and dispatches "options-change" with all of them on each change. */
class EmbedOptionsForm extends StoreElement {
  static override properties = { options: { attribute: false }, opensPaused: { attribute: false } };

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; }
      .row { gap: 4px 14px; }
      label { display: flex; align-items: center; gap: 6px; max-width: 100%; }
      .name { flex: none; min-width: 72px; color: var(--muted); }
      .row > .name { margin-right: -8px; }
      input[type="checkbox"] { flex: none; margin: 0; }
      .wide { flex: 1 1 240px; }
      .wide > :last-child { flex: 1; width: 0; }
    `,
  ];

  declare options: EmbedOptions;
  /** The scenario opens paused at a saved time, regardless of `autoplay`. */
  declare opensPaused: boolean;

  protected override render() {
    const { options } = this;
    const { language } = this.store.appearance;
    const lessonChoices = [
      ['', this.t('share.noLesson', 'None: embed the current scenario')],
      ...lessons.map((lesson) => [lesson.id, lesson[language].title]),
    ];
    const themeChoices = [
      ['', this.t('theme.automatic', 'Automatic')],
      ['light', this.t('theme.light', 'Light theme')],
      ['dark', this.t('theme.dark', 'Dark theme')],
    ];
    return html`
      ${options.lesson ? nothing : this.renderCharts()}
      ${this.renderPanels()}
      <label class="wide"><span class="name">${this.t('share.commands', 'Commands')}</span>
        <textarea rows="2" spellcheck="false" placeholder=${'SET cart socks EX 10\nTTL cart'} .value=${options.commands ?? ''}
          @change=${(event: Event) => this.setOptions({ commands: splitLines(getInputValue(event)).join('\n') })}></textarea>
      </label>
      <label class="wide"><span class="name">${this.t('share.controls', 'Controls')}</span>
        <input type="text" placeholder="maxmemory, hz, ttl" spellcheck="false" .value=${options.knobs ?? ''}
          @change=${(event: Event) => this.setOptions({ knobs: splitList(getInputValue(event)).join() })}>
      </label>
      <div class="row">
        <label class="wide"><span class="name">${this.t('share.lesson', 'Lesson')}</span>
          ${this.renderSelect(lessonChoices, options.lesson, (lesson) => this.setOptions({ lesson, charts: '' }))}
        </label>
        <label>${this.t('share.theme', 'Theme')}
          ${this.renderSelect(themeChoices, options.theme, (theme) => this.setOptions({ theme }))}
        </label>
        ${this.renderAutoplay()}
      </div>
    `;
  }

  private renderCharts() {
    const { options, store } = this;
    const chartIds = options.charts
      ? splitList(options.charts).filter((id) => id !== NO_CHARTS)
      : (store.view.options.charts ?? DEFAULT_CHARTS);
    const label = this.t('share.charts', 'Charts');
    return html`<div class="row" role="group" aria-label=${label}>
      <span class="name" aria-hidden="true">${label}</span>
      ${store.chartData.charts.map(({ spec: { id, title } }) =>
        renderCheckbox(this.formatMessage(title), chartIds.includes(id), () =>
          this.setOptions({ charts: toggleItem(chartIds, id).join() || NO_CHARTS }),
        ),
      )}
    </div>`;
  }

  private renderPanels() {
    const { panels, commands } = this.options;
    const panelIds = splitList(panels);
    const labels: Record<PanelId, string> = {
      console: this.t('console.title', 'Console'),
      map: this.t('map.title', 'Keyspace'),
      cycle: this.t('inspector.cycle', 'Expire cycle'),
      eviction: this.t('inspector.eviction', 'Eviction'),
      compare: this.t('panel.compare', 'Compare'),
    };
    const label = this.t('share.panels', 'Panels');
    return html`<div class="row" role="group" aria-label=${label}>
      <span class="name" aria-hidden="true">${label}</span>
      ${PANEL_IDS.map((id) => {
        const isImplied = id === 'console' && !!commands;
        const togglePanel = () => this.setOptions({ panels: toggleItem(panelIds, id).join() });
        return renderCheckbox(labels[id], isImplied || panelIds.includes(id), togglePanel, isImplied);
      })}
    </div>`;
  }

  private renderAutoplay() {
    const { options } = this;
    const isAlwaysPaused = this.opensPaused || !!options.lesson;
    const defaultAutoplay = getDefaultAutoplay(this.store.current.scenario, hasConsole(options));
    const autoplay = options.autoplay ? options.autoplay === 'true' : defaultAutoplay;
    const toggleAutoplay = () => this.setOptions({ autoplay: autoplay === defaultAutoplay ? String(!autoplay) : '' });
    const label = this.t('share.autoplay', 'Play when visible');
    return renderCheckbox(label, autoplay && !isAlwaysPaused, toggleAutoplay, isAlwaysPaused);
  }

  /** Each of `choices` is a value and its label. */
  private renderSelect(choices: string[][], selectedValue: string | undefined, onSelect: (value: string) => void) {
    return html`<select @change=${(event: Event) => onSelect(getInputValue(event))}>
      ${choices.map(([value, label]) => html`<option value=${value} .selected=${value === (selectedValue ?? '')}>${label}</option>`)}
    </select>`;
  }

  private setOptions(change: EmbedOptions): void {
    this.dispatchEvent(new CustomEvent('options-change', { detail: { ...this.options, ...change } }));
  }
}

customElements.define('kf-embed-options', EmbedOptionsForm);
