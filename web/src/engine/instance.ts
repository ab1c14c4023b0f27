import type { Call, CallResponse, WorkerRequest, WorkerResponse } from './protocol.ts';
import { createWasiImports } from './wasi.ts';

/** The other end is wasm/exports.go. */
interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve(size: number): number;
  call(methodEnd: number, jsonEnd: number): number;
}

// Go grows its memory half a megabyte at a time, and each step costs about a millisecond. It
// uses the pages that exist at startup without growing, and a page uses no physical memory until touched.
const PREALLOCATED_PAGES = 2048; // 128 MiB

const encoder = new TextEncoder();
const decoder = new TextDecoder();

function invokeMethod(go: Exports, { method, json, body }: Call): CallResponse {
  const head = encoder.encode(method + json);
  const start = go.reserve(head.length + (body?.length ?? 0)) >>> 0;
  const request = new Uint8Array(go.memory.buffer, start);
  request.set(head);
  if (body) request.set(body, head.length);

  const responseHeader = go.call(method.length, head.length) >>> 0;
  // Growth detaches the old buffer, so it is read only after the call.
  const { buffer } = go.memory;
  const [failed, jsonAddress, jsonLength, bodyAddress, bodyLength] = new Uint32Array(buffer, responseHeader, 5);
  return {
    json: decoder.decode(new Uint8Array(buffer, jsonAddress, jsonLength)),
    body: new Uint8Array(buffer, bodyAddress, bodyLength).slice(),
    failed: failed === 1,
  };
}

/** Returns a worker's message handler, which owns one instance of the engine. */
export function createRequestHandler(
  respond: (response: WorkerResponse, transfer: ArrayBuffer[]) => void,
): (request: WorkerRequest) => void {
  let go: Exports;
  let stderr = '';

  function instantiate(module: WebAssembly.Module): CallResponse {
    const wasi = createWasiImports(
      () => go.memory.buffer,
      (bytes) => {
        stderr += decoder.decode(bytes);
      },
    );
    go = new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi }).exports as unknown as Exports;
    go.memory.grow(PREALLOCATED_PAGES);
    go._initialize();
    return { json: 'null', body: new Uint8Array(), failed: false };
  }

  return (request) => {
    try {
      const response = 'method' in request ? invokeMethod(go, request) : instantiate(request);
      respond(response, [response.body.buffer]);
    } catch (error) {
      // Go prints the reason on the first line, and then a stack trace for developers.
      if (stderr) console.error(stderr);
      respond({ crash: stderr.split('\n')[0] || String(error) }, []);
    }
  };
}
