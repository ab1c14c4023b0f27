import type { PageView } from '../engine/generated/app.ts';
import type { Player } from './player.ts';
import type { Run, Runs } from './runs.ts';

interface Dependencies {
  player: Player;
  runs: Runs;
  emitChange(): void;
}

const MIN_ZOOM_WINDOW_MS = 500;

/** What the charts show: which runs, which charts and which time window. */
export class ViewState {
  /** With variants, each chart has one line per run instead of the selected run's detail. */
  isOverlay = true;
  #options: PageView = {};
  #previousTime = 0;
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** The part of the view that links store. Immutable: every change replaces the object. */
  get options(): PageView {
    // `variant` is derived, because an edit that removes variants changes `selectedIndex`.
    const variant = this.isOverlay ? undefined : this.#deps.runs.selectedIndex;
    if (variant !== this.#options.variant) this.#options = { ...this.#options, variant };
    return this.#options;
  }

  set options(options: PageView) {
    const { runs } = this.#deps;
    this.#options = options;
    this.isOverlay = options.variant === undefined;
    runs.selectedIndex = options.variant ?? runs.selectedIndex;
  }

  get visibleRuns(): readonly Run[] {
    const { list, selectedIndex } = this.#deps.runs;
    return this.isOverlay ? list : list.slice(selectedIndex, selectedIndex + 1);
  }

  update(change: PageView): void {
    this.options = { ...this.options, ...change };
    this.#redraw();
  }

  /** Shows the run at `index` in detail. Without `index`, overlays all runs. */
  showRun(index?: number): void {
    this.update({ variant: index });
  }

  /** Multiplies the width of the time window by `factor`, keeping the playhead inside it. */
  zoom(factor: number): void {
    const { duration, playhead } = this.#deps.player;
    const width = Math.max(((this.options.to || duration) - (this.options.from ?? 0)) * factor, MIN_ZOOM_WINDOW_MS);
    const from = Math.round(Math.min(Math.max(playhead - width / 2, 0), duration - width));
    this.update(width >= duration ? { from: 0, to: 0 } : { from, to: from + Math.round(width) });
  }

  /** Shifts a zoomed time window by its width when playback crosses its end. */
  followPlayhead(): void {
    const { now, state, duration } = this.#deps.player;
    const { from = 0, to } = this.options;
    const previousTime = this.#previousTime;
    this.#previousTime = now;
    if (!to || state !== 'running' || previousTime > to || now <= to || now >= 2 * to - from) return;
    const nextEnd = Math.min(2 * to - from, duration);
    this.update({ from: nextEnd - (to - from), to: nextEnd });
  }

  #redraw(): void {
    this.#deps.emitChange();
    this.#deps.player.requestSlice();
  }
}
