import { type EngineWorker, startWorker } from '../engine/client.ts';
import type { TraceSummary } from '../engine/generated/app.ts';
import type { Scenario } from '../engine/generated/scenario.ts';
import type { Options } from '../engine/generated/trace.ts';
import { Feed } from './feed.ts';

const PROGRESS_INTERVAL_MS = 100;

/** Summarizes a trace in its own worker. Reading the file is the first half of `progress`, and checking the summary the second. */
export class SummaryTask {
  /** The scenario on whose server the trace is replayed. */
  readonly source: Scenario;
  progress = 0;
  result?: TraceSummary;

  private readonly worker: Promise<EngineWorker> = startWorker();
  private readonly onProgress: () => void;

  constructor(source: Scenario, onProgress: () => void) {
    this.source = source;
    this.onProgress = onProgress;
  }

  async run(file: File, options: Options): Promise<void> {
    const worker = await this.worker;
    try {
      const { result: run } = await worker.call('trace.open', {
        scenario: this.source,
        index: 0,
        options,
        summarize: true,
      });
      const feed = new Feed(file, worker, run);
      while (!(await feed.sendNextChunk())) this.setProgress(feed.progress / 2);
      while (!this.result) {
        const { result } = await worker.call('trace.summarize', { run, budget: PROGRESS_INTERVAL_MS });
        this.result = result.summary;
        this.setProgress((1 + result.progress) / 2);
      }
    } finally {
      worker.close();
    }
  }

  cancel(): void {
    // `run` reports a worker that failed to start.
    this.worker.then((worker) => worker.close()).catch(() => {});
  }

  private setProgress(progress: number): void {
    this.progress = progress;
    this.onProgress();
  }
}
