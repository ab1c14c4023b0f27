import { countCells, type Frame } from './frame.ts';

const MAX_KEY_HEIGHT = 22;
const BARS_PER_ROW = 64;

/** The layout of a frame's cells in canvas pixels, in row-major order. */
export class Grid {
  readonly cells: number;
  readonly columns: number;
  readonly cellWidth: number;
  readonly rowHeight: number;
  /** The height available for keys in a row, above the baseline that represents the buckets. */
  readonly barHeight: number;
  /** The height of one key, including the gap above it. */
  readonly keyHeight: number;
  private readonly margin: number;
  readonly pixelRatio: number;

  constructor(frame: Frame, width: number, height: number, pixelRatio: number) {
    this.pixelRatio = pixelRatio;
    this.cells = countCells(frame);
    this.columns = frame.stack ? 2 ** Math.floor(Math.log2(this.cells) / 2 + 1) : BARS_PER_ROW;
    // The margin is for the cursor and the outlines, which extend beyond their cells.
    this.margin = Math.round(4 * pixelRatio);
    this.cellWidth = (width - 2 * this.margin) / this.columns;
    this.rowHeight = Math.floor((height - this.margin) / (this.cells / this.columns));
    this.barHeight = this.rowHeight - Math.round((this.rowHeight > 20 * pixelRatio ? 7 : 4) * pixelRatio);
    this.keyHeight = Math.min(Math.floor(this.barHeight / frame.stack), Math.round(MAX_KEY_HEIGHT * pixelRatio));
  }

  /** The x coordinate of a cell's left edge. A fractional `cell` gives a point inside the cell. */
  left(cell: number): number {
    return Math.round(this.margin + (cell % this.columns) * this.cellWidth);
  }

  right(cell: number): number {
    return Math.round(this.margin + ((cell % this.columns) + 1) * this.cellWidth);
  }

  foot(cell: number): number {
    return this.margin + Math.floor(cell / this.columns) * this.rowHeight + this.barHeight;
  }

  /** Returns the cell at (x, y), and the index in its stack of keys, counted from the bottom. */
  hitTest(x: number, y: number): { cell: number; level: number } {
    const clamp = (value: number, count: number) => Math.min(Math.max(Math.floor(value), 0), count - 1);
    const row = clamp((y - this.margin) / this.rowHeight, this.cells / this.columns);
    const cell = row * this.columns + clamp((x - this.margin) / this.cellWidth, this.columns);
    return { cell, level: Math.max(Math.floor((this.foot(cell) - y) / this.keyHeight), 0) };
  }
}
