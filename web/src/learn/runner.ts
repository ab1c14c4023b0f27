import { type EngineWorker, startWorker } from '../engine/client.ts';
import type { Message } from '../engine/message.ts';
import type { RequestOf, ResponseOf } from '../engine/methods.ts';
import type { Store } from '../state/store.ts';

/** Runs lessons and myths in a separate worker, so that the charts keep updating. A new call cancels the previous one. */
export class LessonRunner {
  private currentWorker?: Promise<EngineWorker>;

  /** Returns undefined if the call was cancelled, or if it failed and the error has been shown. */
  async call<M extends 'lesson.evaluate' | 'lesson.runMyth'>(
    store: Store,
    method: M,
    request: RequestOf<M>,
  ): Promise<ResponseOf<M> | undefined> {
    this.stop();
    const workerPromise = startWorker();
    this.currentWorker = workerPromise;
    try {
      const { result } = await (await workerPromise).call(method, request);
      return this.currentWorker === workerPromise ? result : undefined;
    } catch (error) {
      if (this.currentWorker === workerPromise) store.notices.showError(error as Message);
      return undefined;
    } finally {
      if (this.currentWorker === workerPromise) this.stop();
    }
  }

  stop(): void {
    // A worker that failed to start is reported by the request that started it.
    this.currentWorker?.then((worker) => worker.close()).catch(() => {});
    this.currentWorker = undefined;
  }
}
