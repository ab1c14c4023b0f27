import type { EngineWorker } from '../engine/client.ts';
import type { Value } from '../engine/generated/form.ts';
import type { Scenario } from '../engine/generated/scenario.ts';
import type { Options } from '../engine/generated/trace.ts';
import type { Loaded } from './scenario.ts';

/** Feeds runs from a file instead of from the scenario's workloads. */
export interface Driver {
  title: string;
  /** Replaces the workloads form. */
  panel: HTMLElement;
  /** How the file is parsed. */
  options: Options;
  /** Opens the base run (index 0) or a variant, and returns its ID in the worker's run table. */
  open(worker: EngineWorker, scenario: Scenario, index: number): Promise<number>;
  /** Feeds the next chunk of the file, and returns true at the end of the file. */
  feed(worker: EngineWorker, run: number): Promise<boolean>;
}

/** The controls' values by path: "config.hz", "replica.lag", "workloads.0.ttl". */
export type FormValues = Record<string, Value | undefined>;

/** The input of the runs. Only the Editor assigns to it. */
export class CurrentScenario {
  loaded: Loaded = {
    scenario: { version: 1, seed: 0 },
    view: {},
    duration: 0,
    runNames: [],
    eventTimes: [],
    labels: {},
    form: { values: {}, overrides: {} },
    workloadScopes: [],
  };
  /** Set during a replay. */
  driver?: Driver;

  /** Immutable: every change replaces the object, so identity comparison detects changes. */
  get scenario(): Scenario {
    return this.loaded.scenario;
  }

  /** False until the first scenario has loaded. */
  get isLoaded(): boolean {
    return this.loaded.runNames.length > 0;
  }

  get formValues(): FormValues {
    return this.loaded.form.values;
  }

  get eventTimes(): number[] {
    return this.loaded.eventTimes;
  }
}
