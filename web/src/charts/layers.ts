// Chart layers other than the lines: min/max bands and event marks.

import uPlot from 'uplot';
import type { Palette } from '../state/palette.ts';
import { getAxisFont } from './axes.ts';
import type { Line, Plot } from './plot.ts';

export const mixColor = (color: string, percent: number, background: string) =>
  `color-mix(in srgb, ${color} ${percent}%, ${background})`;

/** Shades between each line's lows and highs, where they differ. `lines` must be in paint order. */
export function drawBands({ ctx, bbox, valToPos }: uPlot, x: Plot['x'], lines: Line[], colors: Palette): void {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  for (const { color, style, lows, highs } of lines) {
    if (!lows || !highs) continue;
    ctx.beginPath();
    for (let i = 1; i < highs.length; i++) {
      if (!(highs[i] > lows[i])) continue;
      const [left, right] = [x[i - 1], x[i]].map((value) => Math.round(valToPos(value, 'x', true)));
      const top = valToPos(highs[i], 'y', true);
      ctx.rect(left, top, Math.max(right - left, uPlot.pxRatio), valToPos(lows[i], 'y', true) - top);
    }
    // Opaque, so that the peak of a lower area is not mistaken for that of the one above.
    ctx.fillStyle = style === 'area' ? mixColor(color, 30, colors.surface) : mixColor(color, 22, 'transparent');
    ctx.fill();
  }
  ctx.restore();
}

export function drawMarks({ ctx, bbox, valToPos }: uPlot, marks: NonNullable<Plot['marks']>, colors: Palette): void {
  const pixelRatio = uPlot.pxRatio;
  const positionedMarks = marks.map(({ at, label }) => ({ x: Math.round(valToPos(at, 'x', true)), label }));
  // Many full-height marks would obscure the chart, so they are shortened to ticks.
  const length = marks.length > 12 ? 6 * pixelRatio : bbox.height;
  let [lastX, minLabelX] = [-1, bbox.left];
  ctx.save();
  ctx.font = getAxisFont(pixelRatio);
  ctx.textAlign = 'left';
  ctx.textBaseline = 'bottom';
  for (const { x, label } of positionedMarks.sort((a, b) => a.x - b.x)) {
    if (x < bbox.left || x > bbox.left + bbox.width || x === lastX) continue;
    lastX = x;
    ctx.fillStyle = mixColor(colors.ink, 35, 'transparent');
    for (let y = 0; y < length; y += 4 * pixelRatio) ctx.fillRect(x, bbox.top + y, pixelRatio, 2 * pixelRatio);
    const width = label ? ctx.measureText(label).width : 0;
    const left = Math.min(x, bbox.left + bbox.width - width);
    if (!label || left < minLabelX) continue;
    ctx.fillStyle = colors.muted;
    ctx.fillText(label, left, bbox.top - 2 * pixelRatio);
    minLabelX = left + width + 12 * pixelRatio;
  }
  ctx.restore();
}
