import type { Message } from './generated/message.ts';

export type { Message };

/** The rejection reason of every failed call. */
export class KeyfallError extends Error implements Message {
  override readonly name = 'KeyfallError';
  declare readonly code: string;
  declare readonly args?: string[];
  declare readonly text: string;
  declare readonly file?: string;
  declare readonly line?: number;
  declare readonly path?: string;

  constructor(message: Message) {
    const { file, line, path, text } = message;
    super([file, line && `line ${line}`, path, text].filter(Boolean).join(': '));
    Object.assign(this, message);
  }
}

/** Creates an error as Go's `message.New` does, for a failure outside the engine. */
export function createError(code: string, english: string, ...args: string[]): KeyfallError {
  return new KeyfallError({ code, args, text: fillTemplate(english, args) });
}

/** Fills the placeholders {0} and {0|singular|plural} with `args`, as Go's `message.Format` does. */
export function fillTemplate(template: string, args: (string | number)[]): string {
  return template.replace(/\{(\d+)(?:\|([^|}]*)\|([^|}]*))?\}/g, (placeholder, index, singular, plural) => {
    if (args[index] === undefined) return placeholder;
    const text = String(args[index]);
    if (singular === undefined) return text;
    return text === '1' ? singular : plural;
  });
}
