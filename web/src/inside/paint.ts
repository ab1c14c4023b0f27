import type { LayerName } from '../engine/generated/inspect.ts';
import type { Palette } from '../state/palette.ts';
import { countCellKeys, countKeys, type Frame, getLayerColor, isRemoval } from './frame.ts';
import type { Grid } from './grid.ts';
import type { Highlights } from './highlights.ts';

// Highlights below MIN_INTENSITY are omitted. The other constants limit how much of a cell each removal cause covers.
const MIN_INTENSITY = 0.08;
const MAX_REMOVED_BLOCKS = 2;
const MAX_EXPIRED_HEIGHT_RATIO = 0.4;
const MAX_EVICTED_HEIGHT_RATIO = 0.2;

export interface Scene {
  frame: Frame;
  highlights: Highlights;
  grid: Grid;
  colors: Palette;
  /** The hovered or keyboard-selected cell, or negative if there is none. */
  activeCell: number;
}

export function paintMap(context: CanvasRenderingContext2D, scene: Scene): void {
  const { frame, colors, activeCell } = scene;
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  paintBuckets(context, scene);
  if (frame.stack) paintStacks(context, scene);
  else paintBars(context, scene);
  paintCursor(context, scene);
  paintOutline(context, scene.grid, frame.marked, colors.ink);
  paintOutline(context, scene.grid, activeCell, colors.focus);
}

function paintBuckets(context: CanvasRenderingContext2D, { highlights, grid, colors }: Scene): void {
  const lineWidth = Math.round(grid.pixelRatio);
  context.fillStyle = colors.edge;
  for (let cell = 0; cell < grid.cells; cell++) {
    context.fillRect(
      grid.left(cell),
      grid.foot(cell) + lineWidth,
      grid.right(cell) - grid.left(cell) - lineWidth,
      lineWidth,
    );
  }
  context.fillStyle = colors.sweep;
  highlights.scanIntensities.forEach((intensity, cell) => {
    if (intensity < MIN_INTENSITY) return;
    const [left, baseline] = [grid.left(cell), grid.foot(cell)];
    context.globalAlpha = intensity;
    context.fillRect(left, baseline + lineWidth, grid.right(cell) - left, 2 * lineWidth);
    context.globalAlpha = intensity * 0.16;
    context.fillRect(left, baseline - grid.barHeight, grid.right(cell) - left, grid.barHeight + lineWidth);
  });
  context.globalAlpha = 1;
}

/** Calls `fill` for each visible layer of each cell, layer by layer, because changing fillStyle costs more than filling. */
function forEachAmount(
  context: CanvasRenderingContext2D,
  { frame: { layers }, highlights, grid, colors }: Scene,
  order: readonly LayerName[],
  fill: (cell: number, amount: number, layer: LayerName) => void,
): void {
  for (const layer of order) {
    const offset = layers.indexOf(layer);
    context.fillStyle = getLayerColor(layer, colors);
    for (let cell = 0; cell < grid.cells; cell++) {
      const amount = highlights.amounts[cell * layers.length + offset];
      if (amount < MIN_INTENSITY) continue;
      if (isRemoval(layer)) context.globalAlpha = Math.min(amount, 1);
      fill(cell, amount, layer);
    }
    context.globalAlpha = 1;
  }
}

/** Paints one block per key. A key that was just removed stays on top, hollow and in the colour of its removal cause. */
function paintStacks(context: CanvasRenderingContext2D, scene: Scene): void {
  const { grid } = scene;
  const countBlocks = (amount: number, layer: LayerName) =>
    isRemoval(layer) ? Math.min(Math.max(Math.round(amount), 1), MAX_REMOVED_BLOCKS) : amount;
  const totals = new Float32Array(grid.cells);
  forEachAmount(context, scene, scene.frame.layers, (cell, amount, layer) => {
    totals[cell] += countBlocks(amount, layer);
  });
  const stackHeights = new Float32Array(grid.cells);
  const gap = Math.round(grid.pixelRatio);
  forEachAmount(context, scene, scene.frame.layers, (cell, amount, layer) => {
    const step = Math.min(grid.barHeight / totals[cell], grid.keyHeight);
    for (let remaining = countBlocks(amount, layer); remaining > 0; remaining--) {
      const bottom = Math.round(stackHeights[cell]);
      stackHeights[cell] += step;
      const blockHeight = Math.round(stackHeights[cell]) - bottom;
      fillBar(context, grid, cell, bottom, blockHeight > 2 * gap ? blockHeight - gap : blockHeight, isRemoval(layer));
    }
  });
}

/** Paints one stacked bar per cell. Expirations are highlighted above the dead keys, and other removals at the top. */
function paintBars(context: CanvasRenderingContext2D, scene: Scene): void {
  const { frame, grid } = scene;
  const { barHeight } = grid;
  const keys = Array.from({ length: grid.cells }, (_, cell) => countCellKeys(frame, cell));
  const stackHeights = new Float32Array(grid.cells);
  const pushBar = (cell: number, height: number) => {
    const bottom = Math.round(stackHeights[cell]);
    stackHeights[cell] = Math.min(stackHeights[cell] + height, barHeight);
    fillBar(context, grid, cell, bottom, Math.round(stackHeights[cell]) - bottom);
  };
  const scaleToHeight = (cell: number, amount: number) => (amount / Math.max(keys[cell], 1)) * barHeight;
  // A highlight is at least two pixels high, even for one key in thousands.
  const getHighlightHeight = (cell: number, amount: number, maxRatio: number) =>
    Math.max(Math.min(scaleToHeight(cell, amount), maxRatio * barHeight), 2 * grid.pixelRatio);

  forEachAmount(context, scene, ['dead', 'live', 'persistent'], (cell, amount) =>
    pushBar(cell, scaleToHeight(cell, amount)),
  );
  stackHeights.set(keys.map((_, cell) => scaleToHeight(cell, countKeys(frame, 'dead', cell))));
  forEachAmount(context, scene, ['expiredActively', 'expiredLazily'], (cell, amount) =>
    pushBar(cell, getHighlightHeight(cell, amount, MAX_EXPIRED_HEIGHT_RATIO)),
  );
  forEachAmount(context, scene, ['deleted', 'evicted'], (cell, amount) => {
    const height = Math.round(getHighlightHeight(cell, amount, MAX_EVICTED_HEIGHT_RATIO));
    fillBar(context, grid, cell, barHeight - height, height);
  });
}

function fillBar(
  context: CanvasRenderingContext2D,
  grid: Grid,
  cell: number,
  bottom: number,
  height: number,
  isHollow = false,
): void {
  const [left, top] = [grid.left(cell), grid.foot(cell) - bottom - height];
  const width = grid.right(cell) - left - Math.round(grid.pixelRatio);
  const borderWidth = Math.round(1.5 * grid.pixelRatio);
  context.fillRect(left, top, width, height);
  if (isHollow && Math.min(width, height) > 2 * borderWidth)
    context.clearRect(left + borderWidth, top + borderWidth, width - 2 * borderWidth, height - 2 * borderWidth);
}

function paintCursor(context: CanvasRenderingContext2D, { frame: { cursor }, grid, colors }: Scene): void {
  if (cursor === null || cursor < 0 || cursor >= grid.cells) return;
  const unit = Math.round(grid.pixelRatio);
  const [x, baseline] = [grid.left(cursor), grid.foot(cursor)];
  const top = baseline - grid.barHeight;
  context.fillStyle = colors.page;
  context.fillRect(x - 2 * unit, top, 4 * unit, grid.barHeight);
  context.fillStyle = colors.ink;
  context.fillRect(x - unit, top, 2 * unit, grid.barHeight + 2 * unit);
  context.beginPath();
  context.moveTo(x - 4 * unit, top - 4 * unit);
  context.lineTo(x + 4 * unit, top - 4 * unit);
  context.lineTo(x, top + 2 * unit);
  context.fill();
}

function paintOutline(context: CanvasRenderingContext2D, grid: Grid, cell: number, color: string): void {
  if (cell < 0 || cell >= grid.cells) return;
  const unit = Math.round(grid.pixelRatio);
  const left = grid.left(cell);
  context.strokeStyle = color;
  context.lineWidth = 2 * unit;
  context.beginPath();
  const top = grid.foot(cell) - grid.barHeight - unit;
  context.roundRect(left - 2 * unit, top, grid.right(cell) - left + 3 * unit, grid.barHeight + 4 * unit, 2 * unit);
  context.stroke();
}
