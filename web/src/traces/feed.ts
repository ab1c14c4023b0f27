import type { EngineWorker } from '../engine/client.ts';
import type { FeedReplayResponse } from '../engine/generated/app.ts';
import { KeyfallError, type Message } from '../engine/message.ts';
import { TraceFileReader } from './file-reader.ts';

interface Chunk {
  bytes: Uint8Array<ArrayBuffer>;
  isLast: boolean;
}

// A megabyte can be a second of traffic or a day, so the chunk size adapts to this wall time.
// Each chunk is followed by a redraw, during which the worker is idle.
const TARGET_CHUNK_MS = 150;
const MIN_CHUNK_BYTES = 1 << 13;
const MAX_CHUNK_BYTES = 1 << 25;

/** Sends a file to one replay in a worker, one chunk at a time. */
export class Feed {
  /** The response to the latest chunk. */
  state: FeedReplayResponse = { done: false, elapsed: 0 };

  private readonly file: File;
  private readonly worker: EngineWorker;
  private readonly run: number;
  private readonly reader: TraceFileReader;
  private chunkSize = MIN_CHUNK_BYTES;
  private prefetchedChunk?: Promise<Chunk>;

  constructor(file: File, worker: EngineWorker, run: number) {
    this.file = file;
    this.worker = worker;
    this.run = run;
    this.reader = new TraceFileReader(file);
  }

  get progress(): number {
    return this.state.done ? 1 : this.reader.progress;
  }

  /** Returns true if the replay has ended. */
  async sendNextChunk(): Promise<boolean> {
    try {
      const { bytes, isLast } = await (this.prefetchedChunk ?? this.readChunk());
      const { length } = bytes;
      const response = this.worker.call('trace.feed', { run: this.run, isLast }, bytes, [bytes.buffer]);
      // The next chunk is read while the worker runs. A read error is thrown by the next call.
      this.prefetchedChunk = isLast ? undefined : this.readChunk();
      this.prefetchedChunk?.catch(() => {});
      this.state = (await response).result;
      const targetSize = Math.min((length * TARGET_CHUNK_MS) / this.state.elapsed, 8 * length);
      this.chunkSize = Math.round(Math.min(Math.max(targetSize || 0, MIN_CHUNK_BYTES), MAX_CHUNK_BYTES));
      return this.state.done;
    } catch (error) {
      throw addFileName(error as Message, this.file);
    }
  }

  private async readChunk(): Promise<Chunk> {
    const { chunkSize } = this;
    const bytes = await this.reader.readChunk(chunkSize);
    return { bytes, isLast: bytes.length < chunkSize };
  }
}

export function addFileName({ code, args, text, line, path }: Message, file: File): KeyfallError {
  return new KeyfallError({ code, args, text, line, path, file: file.name });
}
