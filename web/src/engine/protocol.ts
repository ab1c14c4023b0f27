/** A message to the worker: first the compiled module, then calls. */
export type WorkerRequest = WebAssembly.Module | Call;

export interface Call {
  method: string;
  /** The request, as JSON. */
  json: string;
  body?: Uint8Array;
}

export interface CallResponse {
  /** The response as JSON, or a Message if `failed` is true. */
  json: string;
  body: Uint8Array<ArrayBuffer>;
  failed: boolean;
}

/** A message from the worker: one for each request, in order. */
export type WorkerResponse = CallResponse | { crash: string };

/** The client's handle to a worker, in a browser or in Node. */
export interface Thread {
  send(request: WorkerRequest, transfer: ArrayBuffer[]): void;
  /** Sets whether a response is pending, which keeps a Node process alive. */
  setBusy?(isBusy: boolean): void;
  terminate(): void;
}
