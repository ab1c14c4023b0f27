import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import type { Thread, WorkerResponse } from './protocol.ts';

export async function compileModule(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readFile(new URL(WASM_FILE, import.meta.url)));
}

export function spawnThread(onResponse: (response: WorkerResponse) => void): Thread {
  // The caller's flags are not inherited: --input-type, for example, would prevent a file from loading.
  const worker = new Worker(new URL(WORKER_FILE, import.meta.url), { execArgv: [] });
  worker.on('message', onResponse);
  worker.on('error', (error) => onResponse({ crash: String(error) }));
  return {
    send: (request, transfer) => worker.postMessage(request, transfer),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}
