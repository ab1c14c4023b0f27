import type { Store } from '../state/store.ts';

/** How long a click on a zoomed chart waits for the second click of a double click. */
const DOUBLE_CLICK_DELAY_MS = 300;

/** Seeks on a click on a chart, unless that click starts the double click that resets the zoom. */
export class ClickSeek {
  #timer?: ReturnType<typeof setTimeout>;
  #revertSeek?: () => void;

  handleClick({ player, view }: Store, time: number): void {
    clearTimeout(this.#timer);
    this.#revertSeek = undefined;
    const seek = () => {
      const previousTime = player.playhead;
      this.#revertSeek = () => player.seek(previousTime);
      player.seek(time);
    };
    if (view.options.to) this.#timer = setTimeout(seek, DOUBLE_CLICK_DELAY_MS);
    else seek();
  }

  /** Reverts the first click's seek if it has happened: the system's double click interval may exceed the delay. */
  handleDoubleClick(): void {
    clearTimeout(this.#timer);
    this.#revertSeek?.();
    this.#revertSeek = undefined;
  }
}
