// The public types of the JavaScript API.

import type * as server from './generated/server.ts';

export type { CycleReport, EvictionReport } from './generated/app.ts';
export type { BatchOutcome as Verdict, Candidate } from './generated/server.ts';

/** Settings by their redis.conf names, such as `{ maxmemory: '32mb', hz: 10 }`. */
export type Config = Record<string, string | number | boolean>;

/** The server to simulate, with the field names of a scenario. */
export interface EngineOptions {
  /** Such as `redis-7.2` or `valkey-9.1`. The default is `redis-8.8`. */
  server?: string;
  config?: Config;
  /** The same seed and calls always produce the same results. */
  seed?: number;
  /** The Unix time in seconds at which the server starts. */
  epoch?: number;
  /** 8 for an upstream build, 16 for Debian's. */
  allocatorQuantum?: 8 | 16;
  /** An idle server's `used_memory`. */
  baselineMemory?: number | string;
  /** Requests and commands that run as time advances. scenario.schema.json describes them. */
  workloads?: object[];
  events?: object[];
}

/** A line as typed at redis-cli, or its arguments, which then need no quoting. */
export type Command = string | readonly (string | number | bigint)[];

/** An integer is a bigint only if it is not a safe integer. */
export type Reply = null | string | number | bigint | Error | Reply[];

/** The options of SET. */
export interface SetOptions {
  /** The TTL in seconds. */
  ex?: number;
  /** The TTL in milliseconds. */
  px?: number;
  keepTtl?: boolean;
  /** Write only if the key is absent. */
  nx?: boolean;
  /** Write only if the key exists. */
  xx?: boolean;
}

/** The fields of INFO under their own names, and counts that a real server cannot report. */
export interface Info extends server.Info {
  [field: string]: unknown;
}
