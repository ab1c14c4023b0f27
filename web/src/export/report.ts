import { type EngineWorker, startWorker } from '../engine/client.ts';
import type { Localization } from '../engine/generated/report.ts';
import type { RequestOf } from '../engine/methods.ts';
import { describeSelection } from '../share/selection.ts';
import type { Store } from '../state/store.ts';
import { downloadFile, type Format, mediaTypes } from './files.ts';

type ReportRequest = RequestOf<'export.writeReport'>;

export interface ExportOptions {
  /** Stops the simulation of the whole run. The export then rejects. */
  signal: AbortSignal;
  /** Called with the completed ratio, from 0 to 1, while the whole run is simulated. */
  onProgress(ratio: number): void;
}

/** The wall time of one call that advances a run, which is the interval between progress updates. */
const SLICE_MS = 100;

/** True at time zero, where an export covers the whole run because no samples precede the playhead. */
export const isAtStart = ({ current, player }: Store) => !current.driver && !player.playhead;

export function getLocalization({ appearance, current, scenarioText }: Store): Localization {
  return {
    catalog: appearance.translator.templates,
    title: scenarioText.title,
    runNames: Object.fromEntries(current.loaded.runNames.map((name) => [name, scenarioText.translateRunName(name)])),
  };
}

/** Returns the runs up to the playhead as a file. CSV and SVG follow the selected variant, scope and language. */
export async function buildReport(store: Store, format: Format, options: ExportOptions): Promise<Blob> {
  const { player, pool } = store;
  await player.ensureRunsOpen();
  // Between two slices, the runs match the current scenario and none is advancing.
  const { request, indexes, results } = await player.runExclusive(async () => {
    const { scenario } = store.current;
    const request = { format, scenario, view: store.view.options, localization: getLocalization(store) };
    const indexes = await pool.callEngine('export.listRuns', request);
    if (isAtStart(store)) return { request, indexes };
    const runs = indexes.map((index) => store.runs.list[index]);
    const results = await Promise.all(runs.map(({ worker, id }) => encodeResult(worker, id, request)));
    return { request, indexes, results };
  });
  const joined = await new Blob(results ?? (await simulateWholeRuns(store, request, indexes, options))).arrayBuffer();
  const { body } = await (await pool.getWorker(0)).call('export.writeReport', request, new Uint8Array(joined));
  return new Blob([body], { type: mediaTypes[format] });
}

/** Downloads the result of `buildReport`. The file name includes the selection that the format follows. */
export function downloadReport(store: Store, format: Format, content: Blob): void {
  const selection = format === 'json' ? '' : describeSelection(store);
  downloadFile(store, format, content, `${store.scenarioText.title || 'Keyfall'} ${selection}`);
}

async function encodeResult(worker: EngineWorker, run: number, request: ReportRequest) {
  return (await worker.call('export.encodeResult', { run, ...request })).body;
}

/** Runs copies of the runs at `indexes` to the end in a temporary worker, so that the playhead does not move. */
async function simulateWholeRuns(store: Store, request: ReportRequest, indexes: number[], options: ExportOptions) {
  const { duration } = store.player;
  const worker = await startWorker();
  options.signal.addEventListener('abort', () => worker.close());
  try {
    options.signal.throwIfAborted();
    const results = [];
    for (const index of indexes) {
      const { result: run } = await worker.call('run.open', { scenario: request.scenario, index });
      for (let hasArrived = false; !hasArrived;) {
        const { result: status } = await worker.call('run.advance', { run, to: duration, budget: SLICE_MS });
        options.onProgress((results.length + status.now / duration) / indexes.length);
        hasArrived = status.arrived;
      }
      results.push(await encodeResult(worker, run, request));
      await worker.call('run.close', { run });
    }
    return results;
  } finally {
    worker.close();
  }
}
