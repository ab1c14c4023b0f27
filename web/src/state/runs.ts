import type { EngineWorker, Result } from '../engine/client.ts';
import type { RunStatus } from '../engine/generated/app.ts';
import type { RequestOf, ResponseOf, RunMethod, RunRequestOf } from '../engine/methods.ts';
import type { CurrentScenario, Driver } from './current-scenario.ts';
import type { WorkerPool } from './worker-pool.ts';

export interface Run {
  name: string;
  worker: EngineWorker;
  id: number;
  status?: RunStatus;
}

interface Dependencies {
  current: CurrentScenario;
  pool: WorkerPool;
}

const LARGE_RUN_BYTES = 32 * 2 ** 20;

/** The base run and the variants of the current scenario, distributed over at most one worker per core. */
export class Runs {
  list: readonly Run[] = [];
  /** The index in `list` of the run that single-run views show. */
  selectedIndex = 0;
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Calls an engine method on the selected run, whose ID it adds as `run`. Returns undefined if that run is closed. */
  async callSelected<M extends RunMethod>(method: M, request: RunRequestOf<M>): Promise<Result<M> | undefined> {
    const run = this.list[this.selectedIndex];
    return (
      run &&
      callRun(run, method, request).catch((error) => {
        if (this.list.includes(run)) throw error;
        return undefined;
      })
    );
  }

  /** Like `callSelected`, for every run. */
  async callAll<M extends RunMethod>(method: M, request: RunRequestOf<M>): Promise<ResponseOf<M>[] | undefined> {
    const { list } = this;
    try {
      const responses = await Promise.all(list.map((run) => callRun(run, method, request)));
      return responses.map(({ result }) => result);
    } catch (error) {
      if (this.list === list) throw error;
      return undefined;
    }
  }

  /** Closes the runs and opens those of the current scenario, at time zero. */
  async open(): Promise<void> {
    const { current, pool } = this.#deps;
    const { scenario, runNames: names } = current.loaded;
    const previous = this.list;
    this.list = [];
    // A worker handles calls in order, so the previous runs are freed before the new ones are allocated.
    const closing = previous.map(({ worker, id }) => worker.call('run.close', { run: id }));
    const workerCount = Math.min(names.length, navigator.hardwareConcurrency);
    pool.shrinkTo(workerCount);
    const opening = Promise.all(
      names.map(async (name, index) => {
        const worker = await pool.getWorker(index % workerCount);
        const id = current.driver
          ? await current.driver.open(worker, scenario, index)
          : (await worker.call('run.open', { scenario, index })).result;
        return { name, worker, id };
      }),
    );
    [this.list] = await Promise.all([opening, ...closing]);
  }

  /** Advances every run towards the virtual time `to`, using about `workerBudgetMs` of real time in each worker. */
  async advance(to: number, workerBudgetMs: number, isPlaying: boolean): Promise<void> {
    const { current, pool } = this.#deps;
    const budget = workerBudgetMs / Math.ceil(this.list.length / pool.size);
    await Promise.all(
      this.list.map(async (run) => {
        run.status = current.driver
          ? await feedRun(current.driver, run)
          : (await run.worker.call('run.advance', { run: run.id, to, budget, isPlaying })).result;
      }),
    );
  }

  /** Discards the runs and terminates every worker. */
  terminate(): void {
    this.list = [];
    this.#deps.pool.shrinkTo(0);
  }

  /** Releases wasm memory if a run exceeds LARGE_RUN_BYTES. The next call starts a new worker. */
  recycleWorkers(): void {
    if (this.list.some(({ status }) => (status?.footprint ?? 0) > LARGE_RUN_BYTES)) this.terminate();
  }
}

function callRun<M extends RunMethod>({ worker, id }: Run, method: M, request: RunRequestOf<M>): Promise<Result<M>> {
  return worker.call(method, { ...request, run: id } as RequestOf<M>);
}

async function feedRun(driver: Driver, { worker, id, status }: Run): Promise<RunStatus> {
  const done = status?.done || (await driver.feed(worker, id));
  const { result } = await worker.call('run.getStatus', { run: id });
  return { ...result, done, arrived: done };
}
