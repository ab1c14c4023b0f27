import type { Unit } from '../engine/generated/units.ts';
import type { LineStyle } from '../state/chart-data.ts';

export interface Line {
  label: string;
  /** A CSS colour, such as `store.appearance.colors.dead`. */
  color: string;
  style: LineStyle;
  /** One for each x. NaN, or the end of the array, is a gap. */
  values: ArrayLike<number>;
  /** The minimum and maximum behind each mean value. For an area, they refer to the top of its stack. */
  lows?: ArrayLike<number>;
  highs?: ArrayLike<number>;
  /** The legend value while the chart is not hovered. */
  current?: number;
}

/** The data of one chart. All text is already translated. */
export interface Plot {
  title: string;
  /** A badge beside the title, such as "estimate". */
  note?: string;
  unit: Unit;
  xUnit: Unit;
  /** Ascending. */
  x: ArrayLike<number>;
  lines: Line[];
  /** The x range to show. Defaults to the full range. */
  range?: [number, number];
  log?: boolean;
  xLog?: boolean;
  /** Positions on the x axis to mark, such as events. */
  marks?: { at: number; label?: string }[];
}

/** Returns `plot` without the lines named in `labels`. Areas lose their bands if the stack under them changes. */
export function omitLines(plot: Plot, labels: string[]): Plot {
  const keptLines = plot.lines.filter(({ label }) => !labels.includes(label));
  const isRestacked = plot.lines.some((line) => line.style === 'area' && !keptLines.includes(line));
  const lines = keptLines.map((line) =>
    isRestacked && line.style === 'area' ? { ...line, lows: undefined, highs: undefined } : line,
  );
  return { ...plot, lines };
}
