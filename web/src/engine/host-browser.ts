import type { Thread, WorkerResponse } from './protocol.ts';

// The build replaces these names with string literals, which bundlers recognize,
// so an app that imports the package also bundles both files.
export const wasmUrl = new URL(WASM_FILE, import.meta.url);
const workerUrl = new URL(WORKER_FILE, import.meta.url);

export async function fetchAsset(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: HTTP ${response.status}`);
  return response;
}

export async function compileModule(): Promise<WebAssembly.Module> {
  const response = await fetchAsset(wasmUrl);
  // compileStreaming requires this content type, which not every static host sends.
  const wasmResponse = new Response(response.body, { headers: { 'Content-Type': 'application/wasm' } });
  return WebAssembly.compileStreaming(wasmResponse).catch((error) => {
    throw new Error(`${wasmUrl}: ${error.message}`);
  });
}

let workerScript: string | undefined;

/** A worker script must have the page's origin, so one on a CDN is imported from a blob URL. */
function resolveWorkerScript(): string {
  if (workerUrl.origin === origin || workerUrl.protocol === 'blob:') return workerUrl.href;
  return URL.createObjectURL(new Blob([`importScripts(${JSON.stringify(workerUrl)})`], { type: 'text/javascript' }));
}

export function spawnThread(onResponse: (response: WorkerResponse) => void): Thread {
  workerScript ??= resolveWorkerScript();
  const worker = new Worker(workerScript, { name: 'keyfall' });
  worker.onmessage = (event) => onResponse(event.data);
  worker.onerror = (event) => {
    event.preventDefault();
    onResponse({ crash: event.message ?? `${workerUrl} was blocked or is missing` });
  };
  return { send: (request, transfer) => worker.postMessage(request, transfer), terminate: () => worker.terminate() };
}
