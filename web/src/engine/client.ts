import { compileModule, spawnThread } from '#host';
import { createError, KeyfallError } from './message.ts';
import type { Method, RequestOf, ResponseOf } from './methods.ts';
import type { CallResponse, Thread, WorkerRequest, WorkerResponse } from './protocol.ts';

export interface Result<M extends Method> {
  result: ResponseOf<M>;
  /** Starts at offset 0 of its own buffer, so `new Float64Array(body.buffer)` reads it. */
  body: Uint8Array<ArrayBuffer>;
}

interface PendingRequest {
  resolve(response: CallResponse): void;
  reject(error: KeyfallError): void;
}

/** One instance of the engine in its own worker. Calls are handled in order. */
export class EngineWorker {
  /** Called after a crash, but not after `close`. */
  onCrash?: (error: KeyfallError) => void;

  private readonly thread: Thread = spawnThread((response) => this.handleResponse(response));
  private readonly pendingRequests = new Map<number, PendingRequest>();
  private requestCount = 0;
  private responseCount = 0;
  private terminationReason?: KeyfallError;

  /** Calls a method of Go's engine/app, and rejects with a KeyfallError. `body` is copied unless its buffer is in `transfer`. */
  async call<M extends Method>(
    method: M,
    request: RequestOf<M>,
    body?: Uint8Array,
    transfer?: ArrayBuffer[],
  ): Promise<Result<M>> {
    const response = await this.sendRequest({ method, json: JSON.stringify(request), body }, transfer);
    const result = JSON.parse(response.json);
    if (response.failed) throw new KeyfallError(result);
    return { result, body: response.body };
  }

  /** Terminates the worker, even during a call, and frees its memory. Calls then reject with `engine.closed`. */
  close(): void {
    this.terminate(createError('engine.closed', 'the engine is closed'));
  }

  static async start(module: WebAssembly.Module): Promise<EngineWorker> {
    const worker = new EngineWorker();
    await worker.sendRequest(module);
    return worker;
  }

  private sendRequest(request: WorkerRequest, transfer: ArrayBuffer[] = []): Promise<CallResponse> {
    return new Promise((resolve, reject) => {
      if (this.terminationReason) return reject(this.terminationReason);
      this.thread.send(request, transfer);
      this.pendingRequests.set(this.requestCount++, { resolve, reject });
      this.thread.setBusy?.(true);
    });
  }

  private handleResponse(response: WorkerResponse): void {
    if (this.terminationReason) return;
    if ('crash' in response) {
      const error = createError('engine.died', 'the engine stopped: {0}', response.crash);
      this.terminate(error);
      this.onCrash?.(error);
      return;
    }
    this.pendingRequests.get(this.responseCount)?.resolve(response);
    this.pendingRequests.delete(this.responseCount++);
    this.thread.setBusy?.(this.pendingRequests.size > 0);
  }

  private terminate(reason: KeyfallError): void {
    this.terminationReason ??= reason;
    this.thread.terminate();
    for (const { reject } of this.pendingRequests.values()) reject(this.terminationReason);
    this.pendingRequests.clear();
  }
}

let compiledModule: Promise<WebAssembly.Module> | undefined;

/** Fetches and compiles the wasm, once for all workers. After a failure, the next call retries. */
export function loadEngine(): Promise<WebAssembly.Module> {
  compiledModule ??= compileModule().catch((error: Error) => {
    compiledModule = undefined;
    throw createError('engine.load', 'the engine could not be loaded: {0}', error.message);
  });
  return compiledModule;
}

export async function startWorker(): Promise<EngineWorker> {
  return EngineWorker.start(await loadEngine());
}
