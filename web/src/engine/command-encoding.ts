import type { WireReply } from './generated/app.ts';
import { createError } from './message.ts';
import type { Command, Reply } from './types.ts';

export function decodeReply(reply: WireReply): Reply {
  if (reply === null || typeof reply !== 'object') return reply;
  if (Array.isArray(reply)) return reply.map(decodeReply);
  return 'error' in reply ? createError('server.reply', '{0}', reply.error) : BigInt(reply.integer);
}

// These match the terminators in engine/app/server.go.
const END_OF_ARGUMENT = 0xfd;
const END_OF_ARGUMENTS = 0xfe;
const END_OF_LINE = 0xff;

const MAX_UTF8_BYTES_PER_CODE_UNIT = 3;
const encoder = new TextEncoder();

export function encodeCommands(commands: Iterable<Command>): Uint8Array {
  let bytes = new Uint8Array(64);
  let length = 0;
  const append = (text: string, terminator: number) => {
    const maxLength = length + MAX_UTF8_BYTES_PER_CODE_UNIT * text.length + 1;
    if (maxLength > bytes.length) {
      const previous = bytes;
      bytes = new Uint8Array(maxLength + length);
      bytes.set(previous);
    }
    if (text) length += encoder.encodeInto(text, bytes.subarray(length)).written;
    bytes[length++] = terminator;
  };
  for (const command of commands) {
    if (typeof command === 'string') {
      append(command, END_OF_LINE);
      continue;
    }
    for (const argument of command) append(formatArgument(argument, command), END_OF_ARGUMENT);
    append('', END_OF_ARGUMENTS);
  }
  return bytes.slice(0, length);
}

/** Throws for other types: otherwise a missing value would be stored as "undefined", and an object as "[object Object]". */
function formatArgument(argument: unknown, command: Command): string {
  const type = typeof argument;
  if (type === 'string' || type === 'number' || type === 'bigint') return String(argument);
  throw new TypeError(`${command[0]} takes strings and numbers, not ${argument === null ? null : type}`);
}
