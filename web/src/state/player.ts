import { KeyfallError, type Message } from '../engine/message.ts';
import type { CurrentScenario } from './current-scenario.ts';
import type { Notices } from './notices.ts';
import type { Runs } from './runs.ts';
import { MAX_SPEED } from './speeds.ts';

export type PlayerState = 'loading' | 'running' | 'paused' | 'finished' | 'error';

// These durations are real time. A slice is one call that advances the runs.
/** The time budget of a slice during playback, which fits in one frame. */
const PLAYBACK_SLICE_MS = 13;
/** During a seek the budget doubles with each slice up to this limit, because every redraw delays the workers. */
const MAX_SLICE_MS = 120;
/** Maximum frame delta; larger deltas are clamped. */
const MAX_FRAME_DELTA_MS = 100;
/** A slice that takes longer than this shows the progress indicator. */
const SLOW_SLICE_MS = 250;
/** How long a pause, load or edit waits for the current slice before the workers are terminated. */
const STOP_TIMEOUT_MS = 1500;

interface Dependencies {
  current: CurrentScenario;
  runs: Runs;
  notices: Notices;
  /** Fetches the data derived from the runs. It is awaited after each slice, before `emitFrame`. */
  afterSlice(): Promise<void>;
  emitChange(): void;
  emitFrame(): void;
}

/**
 * The clock of the runs. The public methods only set the target state and a single loop advances
 * the runs to it, so any sequence of calls ends in the state that was requested last.
 */
export class Player {
  state: PlayerState = 'loading';
  /** The virtual time of the runs, in milliseconds. */
  now = 0;
  /** The virtual time that a pending seek advances to. */
  seekTarget?: number;
  speed = 1;
  /** The measured speed, set while the engine cannot sustain `speed`. */
  achievedSpeed?: number;

  // Requests to the loop: reopen the runs, run one more slice, stop all runs at the same time, or use no workers.
  #needsReopen = false;
  #needsSlice = false;
  #needsAlignment = false;
  #isDisposed = false;

  /** Resolves when every step requested so far has set its seek target. */
  #stepQueue: Promise<void> = Promise.resolve();
  /** Incremented by any other request to move the playhead, which cancels the queued steps. */
  #stepGeneration = 0;

  // The loop's own state.
  #isLooping = false;
  #pendingSlice?: Promise<boolean>;
  #cancelFrameWait?: () => void;
  #isLagging = false;
  #unroundedNow = 0;
  #lastSliceStart = 0;
  #lastSeekTarget?: number;
  #seekSliceMs = PLAYBACK_SLICE_MS;
  #taskQueue: Promise<unknown> = Promise.resolve();
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** The time of the last sample, which exceeds `now` after a backward seek. */
  get sampledUntil(): number {
    return Math.max(0, ...this.#deps.runs.list.map((run) => run.status?.reached ?? 0));
  }

  /** For a replay, the duration of the part that has been read. */
  get duration(): number {
    return this.#isReplay ? this.sampledUntil : this.#deps.current.loaded.duration;
  }

  get playhead(): number {
    return this.seekTarget ?? this.now;
  }

  /** True during a seek that takes more than one slice. */
  get isCatchingUp(): boolean {
    return this.#isLagging && this.seekTarget !== undefined;
  }

  get isMoving(): boolean {
    return this.state === 'running' || this.isCatchingUp;
  }

  /** True if the playhead is strictly inside a generated run, where an event can be recorded. */
  get isMidRun(): boolean {
    return !this.#isReplay && this.playhead > 0 && this.playhead < this.duration && this.state !== 'finished';
  }

  get #isReplay(): boolean {
    return !!this.#deps.current.driver;
  }

  get #runningOrPaused(): PlayerState {
    return this.state === 'running' ? 'running' : 'paused';
  }

  play(): void {
    this.#stepGeneration++;
    if (this.state === 'error' && this.duration) this.#deps.notices.clear();
    if (this.state === 'finished') this.restart();
    else if (this.#deps.current.isLoaded) this.#enterState('running');
  }

  pause(): void {
    if (!this.isMoving) return;
    this.#stepGeneration++;
    this.seekTarget = undefined;
    this.#needsAlignment = true;
    this.#enterState('paused');
    this.startStopTimeout();
  }

  toggle(): void {
    if (this.isMoving) this.pause();
    else this.play();
  }

  restart(): void {
    this.#stepGeneration++;
    this.rerun(0, 'running');
  }

  seek(time: number): void {
    this.#stepGeneration++;
    this.#setSeekTarget(time);
  }

  #setSeekTarget(time: number): void {
    if (this.#isReplay) return;
    this.seekTarget = Math.min(Math.max(time, 0), this.duration);
    this.#enterState(this.#runningOrPaused);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.#deps.emitChange();
  }

  /**
   * Pauses just after the next slow active expire cycle. Calls are queued, so each advances one cycle.
   * `getCycleTime` selects a node other than the first shard's primary. If it returns 0, that primary is used.
   */
  stepCycle(getCycleTime?: () => Promise<number>): Promise<void> {
    if (this.state === 'running') this.pause();
    const generation = this.#stepGeneration;
    const step = this.#stepQueue.then(() => this.#seekToNextCycle(generation, getCycleTime));
    this.#stepQueue = step.catch(() => {});
    return step;
  }

  async #seekToNextCycle(generation: number, getCycleTime?: () => Promise<number>): Promise<void> {
    if (generation !== this.#stepGeneration) return;
    if (this.#isDisposed) this.rerun(this.playhead);
    await this.#waitForArrival();
    const time = (await getCycleTime?.()) || (await this.#deps.runs.callSelected('run.getNextCycleTime', {}))?.result;
    if (time && generation === this.#stepGeneration) this.#setSeekTarget(time);
  }

  /** Reopens the runs from the current scenario and advances them to `time`. */
  rerun(time: number, state = this.#runningOrPaused): void {
    const { current, runs } = this.#deps;
    if (time !== this.playhead) this.#stepGeneration++;
    this.#needsReopen = true;
    this.seekTarget = this.#isReplay ? undefined : Math.min(time, current.loaded.duration);
    runs.selectedIndex = Math.min(runs.selectedIndex, current.loaded.runNames.length - 1);
    this.#enterState(this.#isReplay ? 'running' : state);
  }

  /** Like `waitUntilSettled`, but first reopens the runs if the player is disposed. */
  ensureRunsOpen(): Promise<void> {
    if (this.#isDisposed) this.rerun(this.playhead);
    return this.waitUntilSettled();
  }

  /** Resolves when the edits and commands queued so far have been accepted or rejected. */
  waitUntilIdle(): Promise<void> {
    return this.runExclusive(async () => {});
  }

  /** Resolves when the runs are open and no seek or step is pending. */
  async waitUntilSettled(): Promise<void> {
    let stepQueue: Promise<void>;
    do {
      stepQueue = this.#stepQueue;
      await stepQueue;
      await this.#waitForArrival();
    } while (stepQueue !== this.#stepQueue);
  }

  async #waitForArrival(): Promise<void> {
    do await this.waitUntilIdle();
    while (this.#isLooping && (this.seekTarget !== undefined || this.#needsReopen || this.#needsAlignment));
  }

  /** Runs `task` between two slices, after the tasks queued earlier. */
  runExclusive<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#taskQueue.then(task);
    this.#taskQueue = result.catch(() => {});
    return result;
  }

  /** Schedules at least one more slice. */
  requestSlice(): void {
    this.#needsSlice = true;
    this.#cancelFrameWait?.();
    if (!this.#isLooping) void this.#runLoop();
  }

  /**
   * Disposes the player if the current slice has not ended after STOP_TIMEOUT_MS. A single request, such as
   * a bulk load of millions of keys, can exceed the slice's budget, and only terminating its worker stops it.
   */
  startStopTimeout(): void {
    const slice = this.#pendingSlice;
    if (slice) setTimeout(() => this.#pendingSlice === slice && this.dispose(), STOP_TIMEOUT_MS);
  }

  /** Terminates the workers. Playing again starts new ones and advances the runs to the same time. */
  dispose(): void {
    this.#stepGeneration++;
    this.seekTarget = undefined;
    this.#isDisposed = true;
    this.#deps.runs.terminate();
    if (this.state === 'running') this.state = 'paused';
    this.#deps.emitChange();
  }

  /** Terminates the workers, enters the error state and shows `error`. */
  fail(error: Message): void {
    this.dispose();
    this.state = 'error';
    this.#deps.notices.showError(error);
  }

  /** Enters the error state if no scenario has loaded yet. */
  abortLoading(): void {
    if (this.state !== 'loading') return;
    this.state = 'error';
    this.#deps.emitChange();
  }

  #enterState(state: PlayerState): void {
    this.state = state;
    this.#isDisposed = false;
    this.achievedSpeed = undefined;
    this.#deps.emitChange();
    this.requestSlice();
  }

  async #runLoop(): Promise<void> {
    const { current } = this.#deps;
    this.#isLooping = true;
    while (current.isLoaded && (this.#needsSlice || this.state === 'running' || this.seekTarget !== undefined)) {
      this.#needsSlice = false;
      try {
        const hasArrived = await this.runExclusive(() => this.#runMonitoredSlice());
        if (hasArrived && this.state === 'running' && !this.#needsSlice) await this.#waitForFrame();
      } catch (error) {
        if (!(error instanceof KeyfallError)) reportError(error);
        if ((error as Message).code !== 'engine.closed') this.fail(error as Message);
      }
    }
    this.#isLooping = false;
  }

  /** `requestSlice` cancels the wait: a hidden tab has no frames, and `waitUntilSettled` does not yield to them. */
  #waitForFrame(): Promise<void> {
    return new Promise((resolve) => {
      this.#cancelFrameWait = resolve;
      requestAnimationFrame(() => resolve());
    });
  }

  #runMonitoredSlice(): Promise<boolean> {
    const slowSliceTimer = setTimeout(() => {
      this.#isLagging = true;
      this.#deps.emitChange();
    }, SLOW_SLICE_MS);
    this.#pendingSlice = this.#runSlice().finally(() => {
      clearTimeout(slowSliceTimer);
      this.#pendingSlice = undefined;
    });
    return this.#pendingSlice;
  }

  /** Returns true if every run has reached the slice's target time. */
  async #runSlice(): Promise<boolean> {
    const { runs, afterSlice, emitChange, emitFrame } = this.#deps;
    if (this.#isDisposed) return true;
    // Variants may have stopped at different times. Advance them all to the same whole millisecond.
    if (this.#needsAlignment && !this.#isReplay) this.seekTarget ??= Math.ceil(this.now);
    this.#needsAlignment = false;
    const isOpening = this.#needsReopen || !runs.list.length;
    if (isOpening) {
      this.#needsReopen = false;
      if (!this.#isReplay) this.seekTarget ??= this.now;
      await runs.open();
    }
    const { seekTarget, now: previousTime } = this;
    const sliceStart = performance.now();
    const elapsedMs = Math.min(sliceStart - this.#lastSliceStart, MAX_FRAME_DELTA_MS);
    this.#lastSliceStart = sliceStart;
    const isSameSeek = !isOpening && this.#isLagging && seekTarget === this.#lastSeekTarget;
    this.#seekSliceMs = isSameSeek ? Math.min(2 * this.#seekSliceMs, MAX_SLICE_MS) : PLAYBACK_SLICE_MS;
    this.#lastSeekTarget = seekTarget;
    const isPlaying = this.state === 'running';
    if (seekTarget !== undefined) await runs.advance(seekTarget, this.#seekSliceMs, isPlaying);
    else if (isPlaying) await runs.advance(this.#advanceClock(elapsedMs), PLAYBACK_SLICE_MS, isPlaying);

    const statuses = runs.list.flatMap((run) => run.status ?? []);
    const laggingTimes = statuses.filter((status) => !status.arrived).map((status) => status.now);
    const hasArrived = !laggingTimes.length;
    this.#isLagging = !hasArrived;
    this.now = hasArrived ? Math.max(0, ...statuses.map((status) => status.now)) : Math.min(...laggingTimes);
    if (seekTarget !== undefined || !hasArrived) this.#unroundedNow = this.now;
    if (seekTarget === undefined && this.state === 'running') {
      this.#updateAchievedSpeed(hasArrived, (this.now - previousTime) / elapsedMs);
    }
    if (hasArrived && this.seekTarget === seekTarget && !this.#needsReopen) {
      this.#handleArrival(statuses.every((status) => status.done));
    }
    await afterSlice();
    if (isOpening) emitChange();
    // If work remains, the next slice is sent to the workers before the page renders.
    if (hasArrived) emitFrame();
    else setTimeout(emitFrame);
    return hasArrived;
  }

  /** Returns the target time of the next playback slice. */
  #advanceClock(elapsedMs: number): number {
    if (this.speed === MAX_SPEED) return this.duration;
    this.#unroundedNow += this.speed * elapsedMs;
    // Whole milliseconds keep the times of recorded events short.
    return Math.min(Math.max(Math.floor(this.#unroundedNow), this.now), this.duration);
  }

  #updateAchievedSpeed(hasArrived: boolean, sliceSpeed: number): void {
    const smoothing = 0.1;
    this.achievedSpeed =
      hasArrived || !Number.isFinite(sliceSpeed)
        ? undefined
        : (this.achievedSpeed ?? sliceSpeed) * (1 - smoothing) + sliceSpeed * smoothing;
  }

  #handleArrival(isFinished: boolean): void {
    const wasSeeking = this.seekTarget !== undefined;
    this.seekTarget = undefined;
    if (isFinished) this.state = 'finished';
    if (isFinished || wasSeeking) this.#deps.emitChange();
  }
}
