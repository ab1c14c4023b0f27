import { type EngineWorker, startWorker } from '../engine/client.ts';
import type { Scenario } from '../engine/generated/scenario.ts';
import type { Report, Request, Result, Trial } from '../engine/generated/sizing.ts';
import type { Message } from '../engine/message.ts';
import type { Driver } from '../state/current-scenario.ts';

/** Executes the trials that the engine schedules, one per worker. */
export class Search {
  readonly scenario: Scenario;
  readonly driver?: Driver;
  readonly request: Request;
  report?: Report;
  problem?: Message;
  state: 'running' | 'finished' | 'stopped' = 'running';
  /** The number of trials that are known to be required and have no result. */
  pendingCount = 0;
  onChange = (): void => {};

  private readonly results: Result[];
  private readonly workers: EngineWorker[] = [];
  private readonly idleWorkers: EngineWorker[] = [];
  private readonly runningTrials = new Map<Trial, Promise<void>>();

  /** Stops `previous`, and reuses its results if they were measured on the same input. */
  constructor(scenario: Scenario, driver: Driver | undefined, request: Request, previous?: Search) {
    this.scenario = scenario;
    this.driver = driver;
    this.request = request;
    const isSameInput =
      previous?.scenario === scenario && previous.driver === driver && previous.request.warmUp === request.warmUp;
    this.results = isSameInput ? [...previous.results] : [];
    previous?.stop();
    void this.runTrials();
  }

  /** The definition of the search, which every sizing method takes. */
  get spec() {
    return { scenario: this.scenario, trace: this.driver?.options, request: this.request };
  }

  stop(state: 'finished' | 'stopped' = 'stopped'): void {
    for (const worker of this.workers.splice(0)) worker.close();
    if (this.state !== 'running') return;
    this.state = state;
    this.onChange();
  }

  private async runTrials(): Promise<void> {
    try {
      const scheduler = await this.addWorker();
      while (await this.startScheduledTrials(scheduler)) await Promise.race(this.runningTrials.values());
      this.stop('finished');
    } catch (error) {
      if (this.state === 'running') this.problem = error as Message;
      this.stop();
    }
  }

  /** Returns false if the report is complete. */
  private async startScheduledTrials(scheduler: EngineWorker): Promise<boolean> {
    const resultCount = this.results.length;
    const { result: schedule } = await scheduler.call('sizing.schedule', {
      ...this.spec,
      results: this.results,
      running: [...this.runningTrials.keys()],
      coreCount: navigator.hardwareConcurrency,
    });
    // A result that arrived during the call makes the schedule stale.
    if (this.results.length > resultCount) return this.startScheduledTrials(scheduler);
    this.report = schedule.report;
    this.pendingCount = schedule.pendingCount;
    for (const trial of schedule.start) {
      const completion = this.runTrial(trial).then((result) => {
        this.results.push(result);
        this.runningTrials.delete(trial);
      });
      completion.catch(() => {}); // runTrials handles the rejection, unless the search has stopped
      this.runningTrials.set(trial, completion);
    }
    this.onChange();
    return this.pendingCount > 0;
  }

  private async runTrial(trial: Trial): Promise<Result> {
    const worker = this.idleWorkers.pop() ?? (await this.addWorker());
    const request = { ...this.spec, trial };
    let run: number | undefined;
    if (this.driver) {
      run = (await worker.call('sizing.openReplay', request)).result;
      while (!(await this.driver.feed(worker, run)));
    }
    const { result } = await worker.call('sizing.measure', { ...request, run });
    if (run !== undefined) await worker.call('run.close', { run });
    this.idleWorkers.push(worker);
    return result;
  }

  private async addWorker(): Promise<EngineWorker> {
    const worker = await startWorker();
    this.workers.push(worker);
    if (this.state !== 'running') this.stop();
    return worker;
  }
}
