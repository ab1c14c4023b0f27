import type { LoadedScenario } from '../engine/generated/app.ts';
import type { Draft } from '../engine/generated/form.ts';
import type { Scenario } from '../engine/generated/scenario.ts';

export type Source =
  | { preset: string }
  | { link: string }
  | { text: string; previous?: Scenario }
  | { bytes: Uint8Array; file: string }
  | { scenario: Partial<Scenario>; previous?: Scenario };

export interface Loaded extends LoadedScenario {
  /** Input that earlier edits made inapplicable, and that the reverse edit restores. */
  inactiveValues?: Draft['inactive'];
}
