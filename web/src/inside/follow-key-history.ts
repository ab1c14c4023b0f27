import { startWorker } from '../engine/client.ts';
import type { FollowKeyHistoryRequest } from '../engine/generated/app.ts';
import type { KeyHistoryResult } from '../engine/generated/inspect.ts';
import type { Store } from '../state/store.ts';

export type KeyHistoryQuery = Omit<FollowKeyHistoryRequest, 'run'>;

/** The wall time between two calls of `onProgress`. */
const PROGRESS_INTERVAL_MS = 100;

/** Reruns the selected run in a separate worker, and passes the key's history so far to `onProgress`. */
export async function followKeyHistory(
  store: Store,
  query: KeyHistoryQuery,
  signal: AbortSignal,
  onProgress: (history: KeyHistoryResult) => void,
): Promise<void> {
  const { scenario, driver } = store.current;
  const index = store.runs.selectedIndex;
  const worker = await startWorker();
  signal.addEventListener('abort', () => worker.close());
  try {
    signal.throwIfAborted();
    const run = await driver?.open(worker, scenario, index);
    if (run) await worker.call('keyHistory.follow', { run, ...query });
    else await worker.call('keyHistory.open', { scenario, index, ...query });
    for (let done = false; !done;) {
      if (driver && run) done = await driver.feed(worker, run);
      const { result } = await worker.call('keyHistory.advance', { budget: driver ? 0 : PROGRESS_INTERVAL_MS });
      if (result) onProgress(result);
      done ||= !!result?.done;
    }
  } finally {
    worker.close();
  }
}
