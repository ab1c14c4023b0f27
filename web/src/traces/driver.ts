import type { EngineWorker } from '../engine/client.ts';
import type { Scenario } from '../engine/generated/scenario.ts';
import type { Options } from '../engine/generated/trace.ts';
import type { Message } from '../engine/message.ts';
import type { Driver } from '../state/current-scenario.ts';
import type { Store } from '../state/store.ts';
import { Feed } from './feed.ts';
import './panel.ts';

/** A trace file and its options. It feeds any number of replays, each from the start of the file. */
export class TraceDriver implements Driver {
  readonly title: string;
  readonly panel: HTMLElement;

  private readonly feeds = new WeakMap<EngineWorker, Map<number, Feed>>();
  private readonly store: Store;
  readonly file: File;
  readonly options: Options;
  /** The last key sampling factor that the engine chose, as opposed to the user. */
  private retrySample?: number;

  constructor(store: Store, file: File, options: Options) {
    this.store = store;
    this.file = file;
    this.options = options;
    this.title = file.name;
    this.panel = Object.assign(document.createElement('kf-replay'), { store, driver: this });
    this.retrySample = this.previousDriver?.retrySample;
  }

  /** The current driver, if it replays the same file. */
  private get previousDriver(): TraceDriver | undefined {
    const { driver } = this.store.current;
    return driver instanceof TraceDriver && driver.file === this.file ? driver : undefined;
  }

  /** Returns the current server and settings, or the whole current scenario if only the file's options change. */
  buildScenario(): Scenario {
    const { scenario } = this.store.current;
    const { version, server, seed, config, allocatorQuantum, baselineMemory } = scenario;
    return this.previousDriver ? scenario : { version, server, seed, config, allocatorQuantum, baselineMemory };
  }

  /** The feeds of the runs on the charts. */
  get visibleFeeds(): Feed[] {
    return this.store.runs.list.flatMap(({ worker, id }) => this.feeds.get(worker)?.get(id) ?? []);
  }

  async open(worker: EngineWorker, scenario: Scenario, index: number): Promise<number> {
    this.feeds.delete(worker); // its earlier runs are closed
    const { options, retrySample } = this;
    return (await worker.call('trace.open', { scenario, index, options, retrySample })).result;
  }

  async feed(worker: EngineWorker, run: number): Promise<boolean> {
    const feeds = this.feeds.get(worker) ?? new Map<number, Feed>();
    const feed = feeds.get(run) ?? new Feed(this.file, worker, run);
    this.feeds.set(worker, feeds.set(run, feed));
    const isVisible = this.visibleFeeds.includes(feed);
    try {
      const done = await feed.sendNextChunk();
      if (done && !isVisible) feeds.delete(run);
      const sample = isVisible && feed.state.retrySample;
      if (sample) {
        this.retrySample = sample;
        void this.store.editor.edit((draft) => Object.assign(draft, { sample }));
      }
      return done;
    } catch (error) {
      // The file was valid when it was opened, so it or a setting has changed since. The player shows the error,
      // and the charts are cleared because those of a partial replay would be misleading.
      if (isVisible && !(error as Message).code.startsWith('engine.')) await this.store.chartData.refresh([], {}, 0);
      throw error;
    }
  }
}
