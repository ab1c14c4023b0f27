import { formatValue } from '../charts/format.ts';
import type { Scenario, Event as ScenarioEvent } from '../engine/generated/scenario.ts';
import type { Store } from '../state/store.ts';

/** An event of the current scenario, with its location. */
export interface EventEntry {
  event: ScenarioEvent;
  /** The time of the first occurrence, in milliseconds. */
  time: number;
  /** 0 for an event of the scenario, which every run executes, and i + 1 for an event of variant i. */
  runIndex: number;
  /** The index in its owner's `events`. */
  index: number;
}

/** Returns the object whose `events` has the events of `runIndex`. */
export function getEventOwner(scenario: Scenario, runIndex: number): { events?: ScenarioEvent[] } {
  return (runIndex && scenario.variants?.[runIndex - 1]) || scenario;
}

/** Returns the events of the scenario and of its variants, in order of time. */
export function listEventEntries({ current }: Store): EventEntry[] {
  const { scenario, eventTimes, variantEventTimes = [] } = current.loaded;
  return [eventTimes, ...variantEventTimes]
    .flatMap((times, runIndex) =>
      (getEventOwner(scenario, runIndex).events ?? []).map((event, index) => ({
        event,
        time: times[index],
        runIndex,
        index,
      })),
    )
    .sort((a, b) => a.time - b.time);
}

export function removeEventEntry(store: Store, { event, runIndex }: EventEntry): Promise<boolean> {
  return store.editor.edit((draft) => {
    // An earlier queued removal may have shifted the indexes, so the event is found by value.
    const { events = [] } = getEventOwner(draft, runIndex);
    const index = events.findIndex((other) => JSON.stringify(other) === JSON.stringify(event));
    if (index >= 0) events.splice(index, 1);
  });
}

export function formatEditLabel(store: Store, { event, time }: EventEntry): string {
  const { translator } = store.appearance;
  return translator.t('events.editAt', 'Edit event at {0}: {1}', formatValue(time, 'clock'), event.command);
}
