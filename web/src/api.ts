// The package's public names, which are all that `import 'keyfall'` gives Node.

import type { Engine } from './engine/engine.ts';
import type { EngineOptions } from './engine/types.ts';

export { KeyfallError } from './engine/message.ts';
export type * from './engine/types.ts';
export type { Engine };

/** Starts an empty server. Rejects with a KeyfallError that names the invalid option. */
export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  // Loaded on demand, because most pages use only the element.
  const { startEngine } = await import('./engine/engine.ts');
  return startEngine(options);
}
