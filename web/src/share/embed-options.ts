// Attribute values that the Share dialog writes and the element reads.

import type { Scenario } from '../engine/generated/scenario.ts';

export const DEFAULT_CHARTS = ['memory', 'expired', 'evicted'];

/** The value of `charts` that shows no chart. */
export const NO_CHARTS = 'none';

/** The values of `panels`. */
export const PANEL_IDS = ['console', 'map', 'cycle', 'eviction', 'compare'] as const;

export type PanelId = (typeof PANEL_IDS)[number];

/** The height at which the log of an embed's console starts to scroll. */
export const CONSOLE_LOG_HEIGHT_PX = 180;

/** Splits `text` at commas and whitespace, and removes duplicates. */
export function splitList(text?: string | null): string[] {
  return [...new Set(text?.match(/[^\s,]+/g))];
}

/** Returns the lines of `text` that are not blank, without their surrounding whitespace. */
export function splitLines(text?: string | null): string[] {
  return text?.match(/\S(.*\S)?/g) ?? [];
}

/** Returns the default of `autoplay`. On a server without traffic, the reader's commands advance the time instead. */
export function getDefaultAutoplay({ workloads }: Scenario, hasConsole: boolean): boolean {
  return !hasConsole || !!workloads?.length;
}
