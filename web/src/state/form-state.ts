import type { Catalog } from '../engine/generated/form.ts';
import type { Message } from '../engine/message.ts';
import type { CurrentScenario } from './current-scenario.ts';
import type { WorkerPool } from './worker-pool.ts';

interface Dependencies {
  current: CurrentScenario;
  pool: WorkerPool;
  emitChange(): void;
}

/** The engine's description of the menus and controls. */
export class FormState {
  catalogue?: Catalog;
  /** The settings that cannot affect this run, by name, each with the reason. */
  ineffectiveSettings: Record<string, Message> = {};
  #pendingRequest?: Promise<Catalog | undefined>;
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Fetches the catalogue, unless it already describes the current scenario's server. */
  async refreshCatalogue(): Promise<void> {
    const { current, pool, emitChange } = this.#deps;
    const { server } = current.scenario;
    if (this.catalogue?.server === server) return;
    // The call fails only if the worker has terminated, which is reported elsewhere. The next slice retries.
    this.#pendingRequest ??= pool.callEngine('form.getCatalog', { server }).catch(() => this.catalogue);
    this.catalogue = await this.#pendingRequest;
    this.#pendingRequest = undefined;
    emitChange();
  }
}
