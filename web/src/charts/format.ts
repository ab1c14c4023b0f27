// Applies the number formats of Go's package units, which generates unit-formats.json.
// web/test/format.test.mjs checks that the output equals Go's.

import type { Unit } from '../engine/generated/units.ts';
import tables from './unit-formats.json' with { type: 'json' };

type NumberFormat = typeof tables.formats.count.value;

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;

const formatters = new Map<NumberFormat, Intl.NumberFormat>();

function getFormatter(format: NumberFormat): Intl.NumberFormat {
  const formatter =
    formatters.get(format) ??
    new Intl.NumberFormat('en-US', {
      maximumSignificantDigits: format.significantDigits,
      maximumFractionDigits: format.fractionDigits,
      roundingPriority: 'morePrecision',
      roundingMode: 'halfEven',
    });
  formatters.set(format, formatter);
  return formatter;
}

function applyFormat(value: number, format: NumberFormat): string {
  if (!Number.isFinite(value)) return tables.missing;
  if (value === 0) return format.zero;
  const { multiplier, divisor, suffix } =
    format.scales.findLast(({ min }) => Math.abs(value) >= min) ?? format.scales[0];
  // Given a number, Intl rounds its shortest decimal form, but Go rounds its exact value. They differ near a tie (1.015).
  const exactDigits = ((value * multiplier) / divisor).toPrecision(100) as `${number}`;
  return getFormatter(format).format(exactDigits) + suffix;
}

/** Formats a value for a sentence, table, legend or tooltip, as Go's Unit.Format does. */
export function formatValue(value: number | null | undefined, unit: Unit): string {
  if (value == null) return tables.missing;
  return unit === 'clock' ? formatClock(value, value % 1000 ? 3 : 0) : applyFormat(value, tables.formats[unit].value);
}

/** Formats an axis label, as Go's Unit.FormatTick does. `step` is the distance between ticks. */
export function formatTick(value: number, step: number, unit: Unit): string {
  if (unit !== 'clock') return applyFormat(value, tables.formats[unit].tick);
  if (value === 0 || !Number.isFinite(value)) return formatValue(value, 'count');
  if (step >= HOUR_MS) return `${formatValue(value / HOUR_MS, 'count')} h`;
  return formatClock(value, [10, 100, 1000].filter((limit) => step < limit).length);
}

const padInteger = (value: number, width: number) => String(Math.floor(value)).padStart(width, '0');

/** Formats a time since the start of the run as 4:12 or 1:04:12, as Go's FormatClock does. */
export function formatClock(ms: number, decimalPlaces = 0): string {
  if (!Number.isFinite(ms)) return tables.missing;
  if (ms < 0) return `-${formatClock(-ms, decimalPlaces)}`;
  const wholeMs = Math.floor(ms);
  const minutes = Math.floor((wholeMs % HOUR_MS) / MINUTE_MS);
  const prefix = wholeMs >= HOUR_MS ? `${Math.floor(wholeMs / HOUR_MS)}:${padInteger(minutes, 2)}` : minutes;
  const fraction = decimalPlaces ? `.${padInteger(wholeMs % 1000, 3).slice(0, decimalPlaces)}` : '';
  return `${prefix}:${padInteger((wholeMs % MINUTE_MS) / 1000, 2)}${fraction}`;
}
