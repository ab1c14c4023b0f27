import type { MapFrameResponse } from '../engine/generated/app.ts';
import type { LayerName } from '../engine/generated/inspect.ts';
import type { Palette } from '../state/palette.ts';

export interface Frame extends MapFrameResponse {
  /** For each cell, a count for each of `layers`. */
  counts: Uint32Array;
}

export const isRemoval = (layer: LayerName): boolean => layer !== 'dead' && layer !== 'live' && layer !== 'persistent';

export const countCells = (frame: Frame): number => frame.counts.length / frame.layers.length;

/** Counts the keys of `layer` in `cell`, or in all cells if `cell` is undefined. */
export function countKeys(frame: Frame, layer: LayerName, cell?: number): number {
  const { layers } = frame;
  const offset = layers.indexOf(layer);
  if (cell !== undefined) return frame.counts[cell * layers.length + offset] ?? 0;
  let sum = 0;
  for (let i = offset; i < frame.counts.length; i += layers.length) sum += frame.counts[i];
  return sum;
}

export const countCellKeys = (frame: Frame, cell: number): number =>
  countKeys(frame, 'dead', cell) + countKeys(frame, 'live', cell) + countKeys(frame, 'persistent', cell);

/** Live keys have low contrast, to emphasize dead and removed keys. */
export function getLayerColor(layer: LayerName, colors: Palette): string {
  return {
    dead: colors.dead,
    live: `color-mix(in srgb, ${colors.live} 68%, ${colors.surface})`,
    persistent: `color-mix(in srgb, ${colors.overhead} 66%, ${colors.surface})`,
    expiredActively: colors.sweep,
    expiredLazily: colors.read,
    evicted: colors.evicted,
    deleted: colors.ink,
  }[layer];
}
