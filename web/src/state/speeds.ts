/** The speed value that runs as fast as the engine can. */
export const MAX_SPEED = -1;

/** Virtual seconds per real second. */
export const speeds = [0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 300, 1800, MAX_SPEED];

/** The maximum real playback time of a run at its default speed. */
const MAX_PLAYBACK_MS = 45_000;

/** Returns the lowest speed, at least 1, that plays `duration` virtual milliseconds within MAX_PLAYBACK_MS. */
export function getDefaultSpeed(duration: number): number {
  return speeds.find((speed) => duration / speed <= MAX_PLAYBACK_MS && speed >= 1) ?? MAX_SPEED;
}
