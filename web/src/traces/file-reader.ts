import { createError } from '../engine/message.ts';

// Gzip is decompressed on the main thread one block at a time, so its blocks are small.
const PLAIN_BLOCK_BYTES = 1 << 20;
const GZIP_BLOCK_BYTES = 1 << 16;

/** Reads a file on demand, and decompresses it if it is gzip. */
export class TraceFileReader {
  private position = 0;
  private reader?: Promise<ReadableStreamDefaultReader<Uint8Array>>;
  private remainder: Uint8Array = new Uint8Array();
  private readonly file: File;

  constructor(file: File) {
    this.file = file;
  }

  /** The fraction of the file that has been read. */
  get progress(): number {
    return this.position / Math.max(this.file.size, 1);
  }

  /** Returns fewer than `size` bytes only at the end of the file. */
  async readChunk(size: number): Promise<Uint8Array<ArrayBuffer>> {
    const chunk = new Uint8Array(size);
    let filled = 0;
    while (filled < size) {
      const block = this.remainder.length ? this.remainder : await this.readBlock();
      if (!block) return chunk.slice(0, filled);
      const part = block.subarray(0, size - filled);
      chunk.set(part, filled);
      filled += part.length;
      this.remainder = block.subarray(part.length);
    }
    return chunk;
  }

  private async readBlock(): Promise<Uint8Array | undefined> {
    this.reader ??= this.openStream();
    try {
      return (await (await this.reader).read()).value;
    } catch (error) {
      // The file system throws DOMExceptions, and DecompressionStream TypeErrors.
      throw error instanceof DOMException
        ? createError(
            'trace.unreadable',
            'the file could not be read; it may have been changed or moved since it was opened',
          )
        : createError(
            'trace.gzip',
            'the gzip data is corrupt, truncated or several concatenated files; decompress it first',
          );
    }
  }

  private async openStream(): Promise<ReadableStreamDefaultReader<Uint8Array>> {
    const [first, second] = new Uint8Array(await this.file.slice(0, 2).arrayBuffer());
    const isGzip = first === 0x1f && second === 0x8b;
    const rawStream = new ReadableStream<Uint8Array<ArrayBuffer>>({
      pull: async (stream) => {
        const block = await this.file
          .slice(this.position, this.position + (isGzip ? GZIP_BLOCK_BYTES : PLAIN_BLOCK_BYTES))
          .arrayBuffer();
        this.position += block.byteLength;
        if (block.byteLength) stream.enqueue(new Uint8Array(block));
        else stream.close();
      },
    });
    return (isGzip ? rawStream.pipeThrough(new DecompressionStream('gzip')) : rawStream).getReader();
  }
}
