import type { DetectTraceResponse } from '../engine/generated/app.ts';
import type { Options } from '../engine/generated/trace.ts';
import type { Store } from '../state/store.ts';
import { addFileName } from './feed.ts';
import { TraceFileReader } from './file-reader.ts';

/** The length of the prefix that is validated before a file replaces the current scenario. */
const VALIDATED_BYTES = 2 << 20;

export async function detectTrace(store: Store, file: File, options: Options): Promise<DetectTraceResponse> {
  const head = await new TraceFileReader(file)
    .readChunk(VALIDATED_BYTES)
    .catch((error) => Promise.reject(addFileName(error, file)));
  const detection = await store.pool.callEngine(
    'trace.detect',
    { options, isLast: head.length < VALIDATED_BYTES },
    head,
  );
  return { ...detection, problem: detection.problem && addFileName(detection.problem, file) };
}
