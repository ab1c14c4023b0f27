import type { Evaluation } from '../engine/generated/lesson.ts';
import type { Scenario } from '../engine/generated/scenario.ts';
import type { Store } from '../state/store.ts';
import type { Lesson } from './content.ts';
import { LessonRunner } from './runner.ts';

// Each evaluation starts a worker, so the steps of a slider drag are coalesced.
const DEBOUNCE_MS = 100;

/** Keeps the evaluation of one lesson up to date with a store's scenario. */
export class LessonEvaluator {
  /** The newest evaluation, which may be of an earlier scenario. */
  latest?: Evaluation;
  #evaluatedScenario?: Scenario;
  #requestedScenario?: Scenario;
  #debounceTimer?: ReturnType<typeof setTimeout>;
  readonly #runner = new LessonRunner();
  readonly store: Store;
  readonly lesson: Lesson;

  constructor(store: Store, lesson: Lesson) {
    this.store = store;
    this.lesson = lesson;
  }

  /** The evaluation of the scenario on the charts, or undefined while it is pending. */
  get current(): Evaluation | undefined {
    return this.#evaluatedScenario === this.store.current.scenario ? this.latest : undefined;
  }

  /** Evaluates the store's scenario unless that is done or pending, and then emits the store's "change" event. */
  refresh(): void {
    const { scenario } = this.store.current;
    if (scenario === this.#requestedScenario) return;
    this.stop();
    this.#requestedScenario = scenario;
    if (!this.current) this.#debounceTimer = setTimeout(() => this.#evaluate(scenario), DEBOUNCE_MS);
  }

  stop(): void {
    clearTimeout(this.#debounceTimer);
    this.#runner.stop();
    this.#requestedScenario = undefined;
  }

  async #evaluate(scenario: Scenario): Promise<void> {
    const { store, lesson } = this;
    const evaluation = await this.#runner.call(store, 'lesson.evaluate', {
      lesson,
      scenario,
      cache: this.latest?.cache,
    });
    // The charts may still be catching up with the edit.
    await store.player.waitUntilSettled();
    if (!evaluation || scenario !== this.#requestedScenario) return;
    this.latest = evaluation;
    this.#evaluatedScenario = scenario;
    store.emitChange();
  }
}
