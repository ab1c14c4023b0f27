import { type EngineWorker, startWorker } from './client.ts';
import { decodeReply, encodeCommands } from './command-encoding.ts';
import type { Method, RequestOf, ResponseOf } from './methods.ts';
import type { Command, Config, CycleReport, EngineOptions, EvictionReport, Info, Reply, SetOptions } from './types.ts';

/**
 * One simulated server in its own worker. Time advances only with `advance`. Calls take effect in
 * call order, whether or not they are awaited. If the server returns an error, the call rejects with a KeyfallError.
 */
class Engine {
  readonly #worker: EngineWorker;

  constructor(worker: EngineWorker) {
    this.#worker = worker;
  }

  /** Returns null if `nx` or `xx` prevented the write. */
  async set(key: string, value: string | number, options: SetOptions = {}): Promise<'OK' | null> {
    if (typeof options !== 'object') throw new TypeError('set takes its options as an object, such as { ex: 60 }');
    const args = Object.entries(options).flatMap(([name, setting]) => {
      if (setting === undefined || setting === false) return [];
      return setting === true ? [name] : [name, setting];
    });
    return this.command(['SET', key, value, ...args]);
  }

  get(key: string): Promise<string | null> {
    return this.command(['GET', key]);
  }

  /** Returns the number of keys that existed and had not expired. */
  del(...keys: string[]): Promise<number> {
    return this.command(['DEL', ...keys]);
  }

  /** Returns 1, or 0 if there is no such key. */
  expire(key: string, seconds: number): Promise<number> {
    return this.command(['EXPIRE', key, seconds]);
  }

  pexpire(key: string, milliseconds: number): Promise<number> {
    return this.command(['PEXPIRE', key, milliseconds]);
  }

  /** Returns the TTL in seconds, -1 if the key has no TTL, or -2 if it does not exist. */
  ttl(key: string): Promise<number> {
    return this.command(['TTL', key]);
  }

  pttl(key: string): Promise<number> {
    return this.command(['PTTL', key]);
  }

  /** Returns 1 if it removed a TTL, else 0. */
  persist(key: string): Promise<number> {
    return this.command(['PERSIST', key]);
  }

  /** Runs any Redis or SIM command that the console accepts. */
  async command<R extends Reply = Reply>(command: Command): Promise<R> {
    const [reply] = await this.batch([command]);
    if (reply instanceof Error) throw reply;
    return reply as R;
  }

  /** Runs commands in one round trip to the worker. As in a pipeline, the reply of a failed command is its error. */
  async batch(commands: Iterable<Command>): Promise<Reply[]> {
    if (typeof commands === 'string') throw new TypeError('batch takes a list of commands');
    return (await this.#worker.call('server.executeBatch', {}, encodeCommands(commands))).result.map(decodeReply);
  }

  /** Advances virtual time, and runs the expire cycles scheduled in that time. Returns the milliseconds since the start. */
  advance(milliseconds: number): Promise<number> {
    return this.#call('server.advance', { milliseconds: String(milliseconds) });
  }

  /** Has no side effects: no key is touched or expired. */
  async info(): Promise<Info> {
    return { ...(await this.#call('server.getInfo', {})) };
  }

  /** Changes settings as CONFIG SET does, such as `hz` and `active-expire-effort`. If one is invalid, none changes. */
  async configure(config: Config): Promise<void> {
    const formatValue = (value: Config[string]) =>
      typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value);
    await this.#call('server.configure', {
      settings: Object.entries(config).map(([name, value]) => [name, formatValue(value)]),
    });
  }

  /** Runs one active expire cycle now, even after `pauseSweep`. */
  stepCycle(kind: 'slow' | 'fast' = 'slow'): Promise<CycleReport> {
    return this.#call('server.stepCycle', { kind: String(kind) });
  }

  /** Evicts one key now, regardless of `used_memory`. */
  stepEviction(): Promise<EvictionReport> {
    return this.#call('server.stepEviction', {});
  }

  /** Pauses the active expire cycle, so that expired keys remain until they are read, as `DEBUG SET-ACTIVE-EXPIRE 0` does. */
  async pauseSweep(): Promise<void> {
    await this.command('DEBUG SET-ACTIVE-EXPIRE 0');
  }

  async resumeSweep(): Promise<void> {
    await this.command('DEBUG SET-ACTIVE-EXPIRE 1');
  }

  /** Terminates the worker and frees its memory. Pending and later calls reject. */
  close(): void {
    this.#worker.close();
  }

  async #call<M extends Method>(method: M, request: RequestOf<M>): Promise<ResponseOf<M>> {
    return (await this.#worker.call(method, request)).result;
  }
}

export type { Engine };

export async function startEngine(options: EngineOptions): Promise<Engine> {
  const worker = await startWorker();
  try {
    await worker.call('server.open', { options });
  } catch (error) {
    worker.close();
    throw error;
  }
  return new Engine(worker);
}
