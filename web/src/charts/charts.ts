import { css, html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Color } from '../state/palette.ts';
import { getOrdinalStroke } from '../state/palette.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import './chart.ts';
import type { ChartData, Trace } from '../state/chart-data.ts';
import { ClickSeek } from './click-seek.ts';
import type { Line, Plot } from './plot.ts';

const MAX_MARK_LABEL_LENGTH = 44;
const MAX_MARKS = 120;

let nextGroupId = 0;

function isShownByDefault({ spec, traces }: ChartData): boolean {
  return (
    !spec.lines.every((line) => line.optional) ||
    traces.some((trace) => trace?.lines[0].values.some((value) => value > 0))
  );
}

/** The store's time-series charts, with a synchronized cursor. Dragging zooms, and a click moves the playhead. */
export class Charts extends StoreElement {
  static override storeEvents = ['change' as const, 'frame' as const];

  static override properties = { expandable: { type: Boolean }, expanded: { state: true } };

  static override styles = [
    baseStyles,
    css`
    :host { display: block; container-type: inline-size; }
    div { display: grid; grid-template-columns: minmax(0, 1fr); overflow: hidden; }
    kf-chart { --height: var(--chart-height, 130px); padding: 12px 0 8px 16px; box-shadow: 1px 0 var(--line), 0 1px var(--line); }
    kf-chart:first-child { --height: var(--lead-height, 190px); min-height: var(--lead-min-height, 0); }
    @container (min-width: 600px) {
      div { grid-template-columns: repeat(2, minmax(0, 1fr)); }
      kf-chart:first-child, kf-chart:last-child:nth-child(even) { grid-column: 1 / -1; }
    }
    button { display: none; width: 100%; border-radius: 0; color: var(--muted); }
    button.available { display: flex; }
    /* In the single-scroll layout, show five charts so that the content below stays reachable. */
    @media (max-width: 1159px) {
      .collapsed kf-chart:nth-child(n + 6) { display: none; }
      .collapsed:has(kf-chart:nth-child(6)) + button { display: flex; }
    }
  `,
  ];

  /** Shows a button that adds the charts that the view omits. */
  declare expandable: boolean;
  declare private expanded: boolean;

  private readonly group = `charts-${nextGroupId++}`;
  private readonly clickSeek = new ClickSeek();

  protected override render() {
    const { store } = this;
    const showAllCharts = () => {
      this.expanded = true;
      store.view.update({ charts: undefined });
    };
    return html`<div class=${this.expanded || store.view.options.charts ? '' : 'collapsed'}>
      ${repeat(
        store.chartData.charts.filter((chart) => store.view.options.charts || isShownByDefault(chart)),
        (chart) => chart.spec.id,
        (chart, index) => html`<kf-chart
          data-chart=${chart.spec.id}
          .store=${store}
          .group=${this.group}
          .plot=${guard([chart, store.appearance.theme, store.appearance.translator, store.current.scenario], () => this.buildPlot(chart, index === 0))}
          .playhead=${store.player.playhead}
          @zoom=${({ detail: [from, to] }: CustomEvent) => store.view.update({ from: Math.floor(from), to: Math.ceil(to) })}
          @pick=${({ detail }: CustomEvent) => this.clickSeek.handleClick(store, Math.round(detail))}
          @reset-zoom=${this.resetZoom}
        ></kf-chart>`,
      )}
    </div>
    <button class="quiet ${this.expandable && store.view.options.charts ? 'available' : ''}" @click=${showAllCharts}>${this.t('plot.moreCharts', 'More charts')}</button>`;
  }

  private resetZoom(): void {
    this.clickSeek.handleDoubleClick();
    this.store.view.update({ from: 0, to: 0 });
  }

  private buildPlot(chart: ChartData, isFirstChart: boolean): Plot {
    const { duration } = this.store.player;
    const view = this.store.view.options;
    const { spec, traces } = chart;
    const range: [number, number] = [view.from ?? 0, view.to || duration || 1];
    const longestTrace = traces.reduce((a, b) => ((b?.times.length ?? 0) > (a?.times.length ?? -1) ? b : a));
    return {
      title: this.formatMessage(spec.title),
      note: spec.estimate ? this.t('common.estimate', 'estimate') : undefined,
      unit: spec.unit,
      log: spec.log,
      xUnit: 'clock',
      x: longestTrace?.times ?? [],
      range,
      lines: traces.length > 1 ? this.buildOverlayLines(chart) : this.buildSingleRunLines(chart, traces[0] as Trace),
      marks: this.buildMarks(range, isFirstChart),
    };
  }

  /** Of the events that round to the same position, only the first is marked. */
  private buildMarks([from, to]: [number, number], hasLabels: boolean): Plot['marks'] {
    const { scenario, eventTimes } = this.store.current;
    const firstEventByPosition = new Map<number, number>();
    for (const [index, at] of eventTimes.entries()) {
      const position = Math.round(((at - from) / (to - from)) * MAX_MARKS);
      if (at >= from && at <= to && !firstEventByPosition.has(position)) firstEventByPosition.set(position, index);
    }
    return [...firstEventByPosition.values()].map((index) => {
      const command = scenario.events?.[index].command ?? '';
      const label = command.length > MAX_MARK_LABEL_LENGTH ? `${command.slice(0, MAX_MARK_LABEL_LENGTH)}…` : command;
      return { at: eventTimes[index], label: hasLabels ? label : undefined };
    });
  }

  private buildSingleRunLines({ spec }: ChartData, trace: Trace): Line[] {
    // Omit an optional byte series, such as small buffers, that would appear in the legend but be invisible on the chart.
    const visibilityThreshold =
      spec.unit === 'bytes' ? Math.max(0, ...trace.lines[0].values.filter(Number.isFinite)) / 20 : 0;
    return spec.lines.flatMap(({ label, colour: color, style, optional }, i) => {
      const { values } = trace.lines[i];
      if (optional && !values.some((value) => value > visibilityThreshold)) return [];
      const stroke = color
        ? { color: this.store.appearance.colors[color as Color], style }
        : getOrdinalStroke(this.store.appearance.theme, i);
      return { ...stroke, ...trace.lines[i], label: this.formatMessage(label) };
    });
  }

  private buildOverlayLines({ traces }: ChartData): Line[] {
    const { theme } = this.store.appearance;
    const { chartData } = this.store;
    return traces.flatMap((trace, i) =>
      trace
        ? {
            ...getOrdinalStroke(theme, i),
            ...trace.lines[0],
            label: this.store.scenarioText.formatRunName(chartData.runNames[i]),
          }
        : [],
    );
  }
}

customElements.define('kf-charts', Charts);
