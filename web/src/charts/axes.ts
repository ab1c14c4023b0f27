import type uPlot from 'uplot';
import type { Unit } from '../engine/generated/units.ts';
import type { Palette } from '../state/palette.ts';
import { sansFont } from '../ui/tokens.ts';
import { formatTick } from './format.ts';
import type { Plot } from './plot.ts';

export const getAxisFont = (scale = 1) => `${11 * scale}px ${sansFont}`;

const HOUR_MS = 3_600_000;

const clockSteps = [1, 2, 5, 10, 20, 50, 100, 200, 500]
  .concat([1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].map((seconds) => seconds * 1000))
  .concat([1, 2, 3, 6, 12, 24, 48, 120, 240].map((hours) => hours * HOUR_MS));

const byteSteps = [0, 10, 20, 30, 40].flatMap((power) =>
  [1, 2, 5, 10, 20, 50, 100, 200, 512].map((n) => n * 2 ** power),
);

const stepsByUnit: Partial<Record<Unit, number[]>> = { clock: clockSteps, bytes: byteSteps };

/** Returns an axis maximum for `maxValue`, rounded up to a step so that the scale does not change on every frame. */
export function computeAxisMax(maxValue: number, unit: Unit): number {
  if (!(maxValue > 0)) return 1;
  const base = unit === 'bytes' ? 1024 ** Math.floor(Math.log2(maxValue) / 10) : 1;
  const magnitude = base * 10 ** Math.floor(Math.log10(maxValue / base));
  const factor =
    [1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10].find((candidate) => candidate * magnitude >= maxValue * 1.03) ?? 12;
  return unit === 'share' && maxValue <= 1 ? Math.min(factor * magnitude, 1) : factor * magnitude;
}

function createAxis(unit: Unit, log: boolean | undefined, colors: Palette): uPlot.Axis {
  return {
    stroke: colors.muted,
    font: getAxisFont(),
    ticks: { show: false },
    values: (_, splits, _axis, _space, step) =>
      splits.map((value) => (value == null ? null : formatTick(value, step, unit))),
    ...(log ? { splits: (_, _axis, min, max) => listDecades(min, max), filter: (_, splits) => splits } : {}),
    ...(stepsByUnit[unit] && !log ? { incrs: stepsByUnit[unit] } : {}),
  };
}

function listDecades(min: number, max: number): number[] {
  const first = Math.ceil(Math.log10(min));
  const count = Math.floor(Math.log10(max)) - first + 1;
  const stride = Math.ceil(count / 5);
  return Array.from({ length: Math.ceil(count / stride) }, (_, i) => 10 ** (first + i * stride));
}

export function createAxes(plot: Plot, colors: Palette): uPlot.Axis[] {
  return [
    {
      ...createAxis(plot.xUnit, plot.xLog, colors),
      size: 22,
      gap: 2,
      space: 54,
      grid: { show: false },
      ticks: { stroke: colors.edge, width: 1, size: 4 },
      border: { show: true, stroke: colors.edge, width: 1 },
    },
    {
      ...createAxis(plot.unit, plot.log, colors),
      size: 56,
      gap: 6,
      // uPlot's series.max omits a last point whose time equals that of the previous point.
      space: ({ series, data }, _axis, _min, _max, height) =>
        series.some(({ max }, i) => i > 0 && Math.max(max ?? 0, data[i][data[i].length - 1] || 0) > 0) ? 21 : height,
      grid: { stroke: colors.line, width: 1 },
    },
  ];
}
