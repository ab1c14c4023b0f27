import { type EngineWorker, startWorker } from '../engine/client.ts';
import type { Message } from '../engine/message.ts';
import type { Method, RequestOf, ResponseOf } from '../engine/methods.ts';

interface Listeners {
  /** Called before the error is rethrown to the caller that requested the worker. */
  onStartFailure(): void;
  onCrash(error: Message): void;
}

/** The engine workers of one store. Each starts on first use. */
export class WorkerPool {
  readonly #workers: Promise<EngineWorker>[] = [];
  readonly #listeners: Listeners;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  get size(): number {
    return this.#workers.length;
  }

  /** Calls an engine method that needs no run. */
  async callEngine<M extends Method>(method: M, request: RequestOf<M>, body?: Uint8Array): Promise<ResponseOf<M>> {
    return (await (await this.getWorker(0)).call(method, request, body)).result;
  }

  getWorker(index: number): Promise<EngineWorker> {
    this.#workers[index] ??= startWorker().then(
      (worker) => {
        worker.onCrash = this.#listeners.onCrash;
        return worker;
      },
      (error) => {
        this.#listeners.onStartFailure();
        throw error;
      },
    );
    return this.#workers[index];
  }

  /** Terminates all but the first `size` workers, even during a call. Nothing else releases wasm memory. */
  shrinkTo(size: number): void {
    for (const pendingWorker of this.#workers.splice(size)) {
      // A start failure has already been reported to the caller of getWorker.
      pendingWorker.then((worker) => worker.close()).catch(() => {});
    }
  }
}
