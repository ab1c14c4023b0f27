import uPlot from 'uplot';
import type { Palette } from '../state/palette.ts';
import { computeAxisMax, createAxes } from './axes.ts';
import { drawBands, drawMarks, mixColor } from './layers.ts';
import type { Line, Plot } from './plot.ts';

export interface PointerHandlers {
  /** `index` is the data index under the pointer, or undefined when the pointer leaves. */
  onHover(index?: number): void;
  onZoom(from: number, to: number): void;
  /** Not called for the second click of a double click. */
  onPick(x: number): void;
  onDoubleClick(): void;
}

/** Areas come first and tallest first, so that each lower one and every line is painted over them. */
function sortByPaintOrder<T>(lines: Line[], items: T[]): T[] {
  const areas = items.filter((_, i) => lines[i]?.style === 'area');
  return [...areas.reverse(), ...items.filter((_, i) => lines[i]?.style !== 'area')];
}

function buildColumns({ x, lines }: Plot): uPlot.AlignedData {
  const stack = new Float64Array(x.length);
  const values = lines.map(({ style, values }) => {
    const column = new Array<number | null>(x.length);
    for (let i = 0; i < x.length; i++) {
      let value = values[i] ?? Number.NaN;
      if (style === 'area') value = stack[i] += value;
      column[i] = Number.isNaN(value) ? null : value;
    }
    return column;
  });
  return [x as number[], ...sortByPaintOrder(lines, values)];
}

function findMaxValue({ lines }: Plot, dataMax: number): number {
  let maxValue = dataMax;
  for (const { highs = [] } of lines) {
    for (let i = 0; i < highs.length; i++) if (highs[i] > maxValue) maxValue = highs[i];
  }
  return maxValue;
}

/** Returns the indexes of values between two gaps. No line segment covers them, so they are drawn as dots. */
function findIsolatedPoints({ data }: uPlot, seriesIndex: number): number[] | null {
  const values = data[seriesIndex] as (number | null)[];
  const isolatedIndexes = [...values.keys()].filter(
    (i) => values[i] !== null && values[i - 1] == null && values[i + 1] == null,
  );
  return isolatedIndexes.length ? isolatedIndexes : null;
}

function createSeries({ color, style }: Line, colors: Palette): uPlot.Series {
  const isFilled = style === 'area' || style === 'bars';
  return {
    stroke: color,
    width: isFilled ? 1 : 1.5,
    dash: style === 'dashed' ? [5 * uPlot.pxRatio, 4 * uPlot.pxRatio] : undefined,
    fill: isFilled ? mixColor(color, 55, colors.surface) : undefined,
    paths: style === 'bars' ? uPlot.paths.bars?.({ size: [0.86] }) : undefined,
    points:
      style === 'dots'
        ? { show: true, size: 5, fill: color }
        : { show: false, size: 3, fill: color, filter: findIsolatedPoints },
    pxAlign: 0,
  };
}

/** One uPlot, rebuilt only when the lines or the theme change. */
export class Canvas {
  private chart?: uPlot;
  private plot!: Plot;
  private optionsKey = '';
  private readonly host: HTMLElement;
  private readonly handlers: PointerHandlers;

  constructor(host: HTMLElement, handlers: PointerHandlers) {
    this.host = host;
    this.handlers = handlers;
  }

  /** The plotting area, inside the axes. */
  get area(): HTMLElement | undefined {
    return this.chart?.over;
  }

  /** Charts with the same `group` have a synchronized cursor and support drag-to-zoom. */
  draw(plot: Plot, colors: Palette, size: { width: number; height: number }, group?: string): void {
    this.plot = plot;
    const hasLabels = plot.marks?.some((mark) => mark.label);
    const strokes = plot.lines.map((line) => line.color + line.style);
    const optionsKey = [colors.ink, plot.unit, plot.xUnit, plot.log, plot.xLog, hasLabels, strokes].join();
    if (this.chart && optionsKey === this.optionsKey) {
      if (size.width !== this.chart.width || size.height !== this.chart.height) this.chart.setSize(size);
      this.chart.setData(buildColumns(plot));
      return;
    }
    this.destroy();
    this.optionsKey = optionsKey;
    const options = { ...size, ...this.createOptions(plot, colors, group) };
    this.chart = new uPlot({ ...options, padding: [hasLabels ? 18 : 8, 22, 0, 0] }, buildColumns(plot), this.host);
  }

  /** Dims every line except the one named `label`. An undefined `label` clears the highlight. */
  highlightLine(label?: string): void {
    const { lines } = this.plot;
    const seriesIndex = sortByPaintOrder(lines, lines).findIndex((line) => line.label === label) + 1;
    this.chart?.setSeries(seriesIndex || null, { focus: true });
  }

  destroy(): void {
    this.chart?.destroy();
    this.chart = undefined;
  }

  private createOptions(plot: Plot, colors: Palette, group?: string): Omit<uPlot.Options, 'width' | 'height'> {
    const barMargin = plot.lines.some((line) => line.style === 'bars') && !plot.xLog ? 0.5 : 0;
    return {
      legend: { show: false },
      focus: { alpha: 0.15 },
      axes: createAxes(plot, colors),
      series: [
        {},
        ...sortByPaintOrder(
          plot.lines,
          plot.lines.map((line) => createSeries(line, colors)),
        ),
      ],
      scales: {
        x: {
          time: false,
          distr: plot.xLog ? 3 : 1,
          range: ({ data: [x] }, min, max) => {
            const margin = (barMargin * (max - min)) / Math.max(x.length - 1, 1);
            return this.plot.range ?? [min - margin, max + margin];
          },
        },
        y: plot.log
          ? { distr: 3, range: (_, min, max) => uPlot.rangeLog(min || 1, findMaxValue(this.plot, max) || 10, 10, true) }
          : { range: (_, _min, max) => [0, computeAxisMax(findMaxValue(this.plot, max), plot.unit)] },
      },
      cursor: {
        y: false,
        points: { show: false },
        drag: { x: !!group, y: false, setScale: false, dist: 6 },
        sync: group
          ? { key: group, filters: { pub: (type) => type === 'mousemove' || type === 'mouseleave' } }
          : undefined,
        bind: { dblclick: () => null },
      },
      hooks: {
        setCursor: [({ cursor }) => this.handlers.onHover(cursor.idx ?? undefined)],
        setSelect: [(chart) => this.finishDrag(chart)],
        drawAxes: [
          (chart) => drawBands(chart, this.plot.x, sortByPaintOrder(this.plot.lines, this.plot.lines), colors),
        ],
        draw: [(chart) => drawMarks(chart, this.plot.marks ?? [], colors)],
        ready: [
          (chart) =>
            chart.over.addEventListener('click', ({ detail: clickCount, offsetX }) => {
              if (clickCount < 2) this.handlers.onPick(chart.posToVal(offsetX, 'x'));
              else this.handlers.onDoubleClick();
            }),
        ],
      },
    };
  }

  private finishDrag(chart: uPlot): void {
    const { left, width } = chart.select;
    if (width) this.handlers.onZoom(chart.posToVal(left, 'x'), chart.posToVal(left + width, 'x'));
    chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  }
}
