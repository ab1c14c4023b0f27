import { type EngineWorker, startWorker } from '../engine/client.ts';
import type { Scenario } from '../engine/generated/scenario.ts';
import type { Options } from '../engine/generated/trace.ts';
import type { Store } from '../state/store.ts';
import { Feed } from './feed.ts';

interface Check {
  file: File;
  /** From 0 to 1. */
  progress: number;
  worker: Promise<EngineWorker>;
}

/**
 * The traces that are being validated, each in its own worker. A trace is read to its end before it
 * replaces the current scenario, so a file that fails part-way changes nothing. Dispatches "change".
 */
export class TraceChecks extends EventTarget {
  /** In the order in which the files were opened. */
  pending: readonly Check[] = [];

  private static readonly instances = new WeakMap<Store, TraceChecks>();

  static getForStore(store: Store): TraceChecks {
    const checks = TraceChecks.instances.get(store) ?? new TraceChecks();
    TraceChecks.instances.set(store, checks);
    return checks;
  }

  /** Returns false if the check was cancelled, and rejects if `file` is invalid. A valid file cancels the earlier checks. */
  async checkFile(file: File, scenario: Scenario, options: Options): Promise<boolean> {
    this.cancel(this.pending.filter((other) => other.file === file));
    const check = { file, progress: 0, worker: startWorker() };
    this.pending = [...this.pending, check];
    this.emitChange();
    try {
      const worker = await check.worker;
      const { result: run } = await worker.call('trace.open', { scenario, index: 0, options, checkOnly: true });
      const feed = new Feed(file, worker, run);
      while (!(await feed.sendNextChunk())) {
        check.progress = feed.progress;
        this.emitChange();
      }
      const index = this.pending.indexOf(check);
      if (index > 0) this.cancel(this.pending.slice(0, index));
      return index >= 0;
    } catch (error) {
      if (this.pending.includes(check)) throw error;
      return false;
    } finally {
      this.cancel([check]);
    }
  }

  cancel(checks = this.pending): void {
    this.pending = this.pending.filter((check) => !checks.includes(check));
    // `checkFile` reports a worker that failed to start.
    for (const check of checks) check.worker.then((worker) => worker.close()).catch(() => {});
    this.emitChange();
  }

  private emitChange(): void {
    this.dispatchEvent(new Event('change'));
  }
}
