import { Appearance } from './appearance.ts';
import { ChartDataCache } from './chart-data.ts';
import { Commands } from './commands.ts';
import { CurrentScenario } from './current-scenario.ts';
import { Editor } from './editor.ts';
import { FormState } from './form-state.ts';
import { Notices } from './notices.ts';
import { PanelState } from './panel-state.ts';
import { Player } from './player.ts';
import { Runs } from './runs.ts';
import { ScenarioText } from './scenario-text.ts';
import { ViewState } from './view-state.ts';
import { WorkerPool } from './worker-pool.ts';

/**
 * The state of one page or one embed. The store constructs its collaborators, in dependency order,
 * and dispatches their events: "change" when any state changes, and "frame" when time or samples advance.
 */
export class Store extends EventTarget {
  readonly appearance: Appearance;
  readonly notices: Notices;
  readonly current = new CurrentScenario();
  readonly pool: WorkerPool;
  readonly runs: Runs;
  readonly chartData = new ChartDataCache();
  readonly form: FormState;
  readonly player: Player;
  readonly view: ViewState;
  readonly scenarioText: ScenarioText;
  readonly panels: PanelState;
  readonly editor: Editor;
  readonly commands: Commands;

  constructor() {
    super();
    const { current } = this;
    const emitChange = () => this.emitChange();
    const emitFrame = () => this.dispatchEvent(new Event('frame'));
    const appearance = new Appearance(emitChange);
    const notices = new Notices(emitChange);
    const pool = new WorkerPool({ onStartFailure: () => runs.terminate(), onCrash: (error) => player.fail(error) });
    const runs: Runs = new Runs({ current, pool });
    const afterSlice = () => this.#refreshDerivedState();
    const player: Player = new Player({ current, runs, notices, afterSlice, emitChange, emitFrame });
    const view = new ViewState({ player, runs, emitChange });
    const form = new FormState({ current, pool, emitChange });
    const editor = new Editor({ current, pool, runs, player, view, notices });

    this.appearance = appearance;
    this.notices = notices;
    this.pool = pool;
    this.runs = runs;
    this.form = form;
    this.player = player;
    this.view = view;
    this.scenarioText = new ScenarioText({ current, view, appearance });
    this.panels = new PanelState({ player, notices, emitChange });
    this.editor = editor;
    this.commands = new Commands({ current, runs, player, editor, notices, appearance });
  }

  /** Makes the store's components render again. */
  emitChange(): void {
    this.dispatchEvent(new Event('change'));
  }

  async #refreshDerivedState(): Promise<void> {
    const { view, chartData } = this;
    view.followPlayhead();
    const { scopes } = chartData;
    await chartData.refresh(view.visibleRuns, view.options, this.player.duration);
    if (scopes !== chartData.scopes) this.emitChange();
    // Not awaited, so that the first chart does not wait for the menus.
    if (this.runs.list.length) void this.form.refreshCatalogue();
  }
}
