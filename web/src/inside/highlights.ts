import { countCells, type Frame, isRemoval } from './frame.ts';

/** The time in which a highlight fades to 1/e of its intensity. */
const FADE_TIME_MS = 220;

/** In virtual time. If a paused run advances further, that is a seek rather than a step, and is not highlighted. */
const MAX_STEP_MS = 1100;

/** The map's fading highlights: removed keys, and the buckets that the cursor has just scanned. */
export class Highlights {
  /** Indexed like Frame.counts, but removals accumulate and decay. */
  amounts = new Float32Array();
  /** For each cell, 1 when the cursor has just scanned it, decaying to 0. */
  scanIntensities = new Float32Array();

  private previousFrame?: Frame;
  private previousWallTime = 0;
  /** The start and end of the range that the cursor last scanned, as ratios of the bucket count. */
  private scannedRange = [0, 0];
  private hasSeeked = false;

  /** During playback, removals fade, or are hidden if `prefersReducedMotion` is set. While paused, they persist. */
  addFrame(
    frame: Frame,
    { isPlaying, prefersReducedMotion }: { isPlaying: boolean; prefersReducedMotion: boolean },
  ): void {
    const { previousFrame } = this;
    const wallTime = performance.now();
    const isSameRange = (['first', 'span', 'buckets'] as const).every(
      (field) => previousFrame?.[field] === frame[field],
    );
    const isSameTarget = JSON.stringify(previousFrame?.target) === JSON.stringify(frame.target);
    const decay =
      isPlaying && !prefersReducedMotion && isSameRange && isSameTarget
        ? Math.exp((this.previousWallTime - wallTime) / FADE_TIME_MS)
        : 0;
    const hasTimeChanged = frame.now !== previousFrame?.now;
    if (hasTimeChanged || !isSameTarget) {
      const hasAdvanced = previousFrame && isSameTarget && frame.now > previousFrame.now;
      this.scannedRange = [getCursorRatio(hasAdvanced ? previousFrame : frame), getCursorRatio(frame)];
      this.hasSeeked = !!hasAdvanced && frame.now - previousFrame.now > MAX_STEP_MS;
    } else if (frame.keys !== previousFrame?.keys) {
      // A command has run, which counts as a separate step.
      this.scannedRange = [0, 0];
      this.hasSeeked = false;
    }
    if (this.amounts.length !== frame.counts.length) {
      this.amounts = new Float32Array(frame.counts.length);
      this.scanIntensities = new Float32Array(countCells(frame));
    }
    const removalWeight = (isPlaying ? hasTimeChanged && !prefersReducedMotion : !frame.partial && !this.hasSeeked)
      ? 1
      : 0;
    // Without this limit, a large number of removals would take seconds to fade.
    const maxAmount = Math.max(frame.keys / frame.buckets, 1) * frame.span;
    frame.layers.forEach((layer, offset) => {
      const [previousWeight, currentWeight] = isRemoval(layer) ? [decay, removalWeight] : [0, 1];
      for (let i = offset; i < frame.counts.length; i += frame.layers.length) {
        this.amounts[i] = Math.min(this.amounts[i], maxAmount) * previousWeight + frame.counts[i] * currentWeight;
      }
    });
    this.scanIntensities = this.scanIntensities.map((intensity, cell) =>
      Math.max(intensity * decay, this.wasScanned(frame, cell) ? removalWeight : 0),
    );
    this.previousFrame = frame;
    this.previousWallTime = wallTime;
  }

  private wasScanned({ first, span, buckets }: Frame, cell: number): boolean {
    const [from, to] = this.scannedRange;
    const endsAfter = (first + (cell + 1) * span) / buckets > from;
    const startsBefore = (first + cell * span) / buckets < to;
    return from < to ? endsAfter && startsBefore : from > to && (endsAfter || startsBefore);
  }
}

const getCursorRatio = ({ cursor, first, span, buckets }: Frame): number =>
  cursor === null ? Number.NaN : (first + cursor * span) / buckets;
