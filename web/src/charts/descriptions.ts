// Text descriptions of a plot.

import type { Translate } from '../i18n/translator.ts';
import { formatValue } from './format.ts';
import type { Line, Plot } from './plot.ts';

/** Returns the x value at `index` or, if the point aggregates several samples, their range and peak. */
export function describePoint({ x, xUnit, unit, lines }: Plot, index: number, t: Translate): string {
  const peaks = lines.flatMap(({ lows, highs }) => (highs && lows && highs[index] > lows[index] ? highs[index] : []));
  const position = formatValue(x[index], xUnit);
  if (!peaks.length) return position;
  const range = index > 0 ? `${formatValue(x[index - 1], xUnit)}–${position}` : position;
  return t('plot.peak', '{0}, peak {1}', range, formatValue(Math.max(...peaks), unit));
}

/** Returns the placeholder of a time-series chart without positive values, or '' for any other chart. */
export function describeEmpty({ x, xUnit, lines }: Plot, t: Translate): string {
  const hasValue = (predicate: (value: number) => boolean) =>
    lines.some(({ values }) => Array.prototype.some.call(values, predicate));
  if (xUnit !== 'clock' || x.length < 2 || hasValue((value) => value > 0)) return '';
  return hasValue(Number.isFinite) ? t('plot.allZero', 'none so far') : t('plot.noData', 'no data so far');
}

/** Returns the text alternative for screen readers. */
export function describePlot(plot: Plot, t: Translate): string {
  return [plot.title, ...plot.lines.map((line) => describeLine(plot, line, t))].filter(Boolean).join('. ');
}

function describeLine({ x, xUnit, unit }: Plot, { label, style, values, highs }: Line, t: Translate): string {
  const finiteValues = Array.from(values).filter(Number.isFinite);
  if (!finiteValues.length) return '';
  const upperValues = Array.from(style === 'area' ? values : (highs ?? values));
  const peak = Math.max(...upperValues.filter(Number.isFinite));
  const [first, last, peakText] = [finiteValues[0], finiteValues.at(-1), peak].map((value) => formatValue(value, unit));
  const peakPosition = formatValue(x[upperValues.indexOf(peak)], xUnit);
  return t(
    'plot.description',
    '{0} goes from {1} to {2}, with a peak of {3} at {4}',
    label,
    first,
    last,
    peakText,
    peakPosition,
  );
}
