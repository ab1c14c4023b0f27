const SUCCESS = 0;
const BAD_DESCRIPTOR = 8;
const NOT_SUPPORTED = 52;

/** The subset of WASI that Go's runtime needs: no files, arguments or environment. */
export function createWasiImports(
  getMemory: () => ArrayBuffer,
  print: (bytes: Uint8Array) => void,
): WebAssembly.ModuleImports {
  // Addresses are passed as signed integers, and the heap may exceed 2 GiB.
  const getView = (address: number): DataView => new DataView(getMemory(), address >>> 0);
  const getBytes = (address: number, length: number) => new Uint8Array(getMemory(), address >>> 0, length);
  const writeUint32 = (address: number, value: number): number => {
    getView(address).setUint32(0, value, true);
    return SUCCESS;
  };
  const writeEmptyList = (count: number, size: number): number => writeUint32(count, 0) || writeUint32(size, 0);

  const calls: Record<string, (...args: never[]) => number> = {
    args_sizes_get: writeEmptyList,
    environ_sizes_get: writeEmptyList,
    fd_prestat_get: () => BAD_DESCRIPTOR,
    sched_yield: () => SUCCESS,
    // A panic sleeps before it prints, and loses its message if sleeping fails.
    poll_oneoff: (_in: number, _out: number, _count: number, events: number) => writeUint32(events, 0),
    clock_time_get(_clock: number, _precision: bigint, result: number) {
      getView(result).setBigUint64(0, BigInt(Math.round(performance.now() * 1e6) + 1), true);
      return SUCCESS;
    },
    random_get(address: number, length: number) {
      crypto.getRandomValues(getBytes(address, length));
      return SUCCESS;
    },
    fd_write(_descriptor: number, vectors: number, count: number, written: number) {
      const list = getView(vectors);
      let total = 0;
      for (let i = 0; i < count; i++) {
        const length = list.getUint32(8 * i + 4, true);
        print(getBytes(list.getUint32(8 * i, true), length));
        total += length;
      }
      return writeUint32(written, total);
    },
    proc_exit(code: number) {
      throw new Error(`exit status ${code}`);
    },
  };
  return new Proxy(calls, { get: (_, name: string) => calls[name] ?? (() => NOT_SUPPORTED) });
}
