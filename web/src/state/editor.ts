import type { PageView, ShareScenarioResponse } from '../engine/generated/app.ts';
import type { Draft, Edit } from '../engine/generated/form.ts';
import type { Scenario, Event as ScenarioEvent } from '../engine/generated/scenario.ts';
import type { Message } from '../engine/message.ts';
import type { CurrentScenario, Driver } from './current-scenario.ts';
import { History } from './history.ts';
import type { Notices } from './notices.ts';
import type { Player } from './player.ts';
import type { Runs } from './runs.ts';
import type { Loaded, Source } from './scenario.ts';
import { getDefaultSpeed } from './speeds.ts';
import type { ViewState } from './view-state.ts';
import type { WorkerPool } from './worker-pool.ts';

interface Snapshot {
  loaded: Loaded;
  driver?: Driver;
  viewOptions: PageView;
  playhead: number;
  speed: number;
  isRunning: boolean;
}

type DraftEdit = (draft: Draft) => Promise<Draft>;

interface Dependencies {
  current: CurrentScenario;
  pool: WorkerPool;
  runs: Runs;
  player: Player;
  view: ViewState;
  notices: Notices;
}

/**
 * Loads and edits the current scenario, with undo. The engine validates each change first: if it
 * rejects one, the method shows the error, changes nothing and returns false.
 */
export class Editor {
  readonly history = new History<Snapshot>();
  #snapshotBeforeReplay?: Snapshot;
  #pendingEdit?: { gesture?: string; apply: DraftEdit; result: Promise<boolean> };
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** The open lesson's ID. Undefined if undo or redo restored a scenario that was not loaded for that lesson. */
  get lessonId(): string | undefined {
    const { current, view } = this.#deps;
    const { lesson } = view.options;
    return lesson && lesson === current.loaded.view.lesson ? lesson : undefined;
  }

  /** Replaces the scenario and the view. */
  async load(source: Source, { autoplay = true } = {}): Promise<boolean> {
    const { current, runs, player, view } = this.#deps;
    player.startStopTimeout();
    const isAccepted = await this.#validateAndApply(source, (loaded) => {
      const { moment: time, speed, ...options } = loaded.view;
      this.#recordUndo();
      runs.recycleWorkers();
      runs.selectedIndex = 0;
      current.driver = undefined;
      current.loaded = loaded;
      view.options = options;
      player.speed = speed ?? getDefaultSpeed(loaded.duration);
      player.rerun(time ?? 0, autoplay && !time ? 'running' : 'paused');
    });
    if (!isAccepted) player.abortLoading();
    return isAccepted;
  }

  /** Changes the scenario and reruns it from time zero to the playhead. */
  edit(mutate: (scenario: Scenario) => unknown): Promise<boolean> {
    return this.#queueEdit(async (draft) => {
      const scenario = structuredClone(draft.scenario);
      await mutate(scenario);
      return { ...draft, scenario };
    });
  }

  /**
   * Like `edit`, for a form's input. Consecutive edits with the same `gesture`, such as
   * one slider drag, are one undo step, and only the newest pending one is applied.
   */
  applyFormEdit(edit: Edit, gesture?: string): Promise<boolean> {
    return this.#queueEdit((draft) => this.#deps.pool.callEngine('form.applyEdit', { draft, edit }), gesture);
  }

  /** Sets a redis.conf setting from time zero. An empty `value` restores the default. */
  setConfig(name: string, value: string): Promise<boolean> {
    return this.applyFormEdit({ operation: 'set', path: `config.${name}`, text: value });
  }

  addEvent(event: ScenarioEvent): Promise<boolean> {
    return this.edit((draft) => {
      draft.events = [...(draft.events ?? []), event];
    });
  }

  /** `index` is the event's index in `scenario.events` and in `eventTimes`. */
  removeEvent(index: number): Promise<boolean> {
    return this.edit((draft) => draft.events?.splice(index, 1));
  }

  /** Adopts a scenario with a new event at the playhead, without a rerun. Call it inside `player.runExclusive`. */
  async reviseRuns(loaded: Loaded): Promise<void> {
    const { current, runs } = this.#deps;
    this.#recordUndo();
    current.loaded = this.#deriveLoaded(loaded, current.loaded.inactiveValues);
    await runs.callAll('run.reviseEvents', { scenario: loaded.scenario });
  }

  undo(): Promise<void> {
    return this.#deps.player.runExclusive(async () => this.#restoreSnapshot(this.history.undo(this.#takeSnapshot())));
  }

  redo(): Promise<void> {
    return this.#deps.player.runExclusive(async () => this.#restoreSnapshot(this.history.redo(this.#takeSnapshot())));
  }

  /** Replays the driver's file on the server that `scenario` describes. No part of the file enters the link. */
  startReplay(driver: Driver, scenario: Partial<Scenario>): Promise<boolean> {
    const { current, view } = this.#deps;
    return this.#validateAndApply({ scenario }, (loaded) => {
      if (!current.driver) this.#snapshotBeforeReplay = this.#takeSnapshot();
      this.#recordUndo();
      view.options = {};
      current.driver = driver;
      this.#rerunScenario(loaded);
    });
  }

  /** Returns to the scenario, the view and the time before the replay. */
  async leaveReplay(): Promise<boolean> {
    const { runs, player } = this.#deps;
    const snapshot = this.#snapshotBeforeReplay;
    if (!snapshot?.loaded.runNames.length) return this.load({ scenario: {} });
    player.startStopTimeout();
    await player.runExclusive(async () => {
      this.#recordUndo();
      runs.recycleWorkers();
      this.#restoreSnapshot(snapshot);
    });
    return true;
  }

  /** Returns the scenario and its view as a URL fragment (without "#") and as the text of a scenario file. */
  serialize({ includeTime = this.#deps.player.state !== 'running' } = {}): Promise<ShareScenarioResponse> {
    const { current, pool, player } = this.#deps;
    const { scenario } = (current.driver && this.#snapshotBeforeReplay?.loaded) || current.loaded;
    const view = current.driver
      ? {}
      : {
          ...this.#deps.view.options,
          lesson: this.lessonId,
          speed: player.speed,
          moment: includeTime ? player.playhead : 0,
        };
    return pool.callEngine('scenario.share', { scenario, view });
  }

  #queueEdit(apply: DraftEdit, gesture?: string): Promise<boolean> {
    const { current, player } = this.#deps;
    if (gesture && this.#pendingEdit?.gesture === gesture) {
      this.#pendingEdit.apply = apply;
      return this.#pendingEdit.result;
    }
    let draft: Draft;
    const createSource = async (): Promise<Source> => {
      if (this.#pendingEdit === edit) this.#pendingEdit = undefined;
      const { scenario, inactiveValues } = current.loaded;
      draft = await edit.apply({ scenario, inactive: inactiveValues });
      return { scenario: draft.scenario, previous: scenario };
    };
    const result = this.#validateAndApply(createSource, (loaded) => {
      if (JSON.stringify(loaded.scenario) === JSON.stringify(current.scenario)) return;
      this.#recordUndo(gesture);
      this.#rerunScenario(this.#deriveLoaded(loaded, draft.inactive));
    });
    const edit = { gesture, apply, result };
    this.#pendingEdit = edit;
    player.startStopTimeout();
    return result;
  }

  /** An edited scenario keeps the `view` object that it was loaded with, which identifies that load and its lesson. */
  #deriveLoaded(loaded: Loaded, inactiveValues: Loaded['inactiveValues']): Loaded {
    return { ...loaded, view: this.#deps.current.loaded.view, inactiveValues };
  }

  #takeSnapshot(): Snapshot {
    const { current, view, player } = this.#deps;
    const { playhead, speed, state } = player;
    const { loaded, driver } = current;
    return { loaded, driver, viewOptions: view.options, playhead, speed, isRunning: state === 'running' };
  }

  #recordUndo(gesture?: string): void {
    if (this.#deps.current.isLoaded) this.history.record(this.#takeSnapshot(), gesture);
  }

  /** Undoing an edit keeps the view and the playhead. Undoing a load restores them. */
  #restoreSnapshot(snapshot?: Snapshot): void {
    if (!snapshot) return;
    const { current, runs, player, view, notices } = this.#deps;
    if (notices.current?.isError) notices.clear();
    if (snapshot.loaded.view === current.loaded.view) {
      this.#rerunScenario(snapshot.loaded);
      return;
    }
    current.loaded = snapshot.loaded;
    current.driver = snapshot.driver;
    runs.selectedIndex = 0;
    view.options = snapshot.viewOptions;
    player.speed = snapshot.speed;
    player.rerun(snapshot.playhead, snapshot.isRunning ? 'running' : 'paused');
  }

  /** Replaces the scenario and reruns it to the playhead, or to its new end if the run had finished. */
  #rerunScenario(loaded: Loaded): void {
    const { current, player, view } = this.#deps;
    const time = player.state === 'finished' && !current.driver ? loaded.duration : player.playhead;
    const scope = followWorkloadScope(view.options.scope, current.loaded.workloadScopes, loaded.workloadScopes);
    current.loaded = loaded;
    if (scope !== view.options.scope) view.options = { ...view.options, scope };
    if ((view.options.from ?? 0) >= loaded.duration) view.options = { ...view.options, from: 0, to: 0 };
    player.rerun(time);
  }

  async #validateAndApply(source: Source | (() => Promise<Source>), apply: (loaded: Loaded) => void): Promise<boolean> {
    const { pool, player, notices } = this.#deps;
    try {
      await player.runExclusive(async () => {
        const input = typeof source === 'function' ? await source() : source;
        const [params, body] = 'bytes' in input ? [{ file: input.file, inBody: true }, input.bytes] : [input];
        const loaded = await pool.callEngine('scenario.load', params, body);
        if (notices.current?.isError) notices.clear();
        apply(loaded);
      });
      return true;
    } catch (error) {
      notices.showError(error as Message);
      return false;
    }
  }
}

/** Returns the new scope of a renamed workload, undefined for a removed one, and any other `scope` unchanged. */
function followWorkloadScope(scope: string | undefined, oldScopes: string[], newScopes: string[]): string | undefined {
  if (!scope || !oldScopes.includes(scope) || newScopes.includes(scope)) return scope;
  return oldScopes.length === newScopes.length ? newScopes[oldScopes.indexOf(scope)] : undefined;
}
