import type { Message } from '../engine/message.ts';

export interface Notice {
  /** A Go message, or text that is already translated. */
  content: Message | string;
  /** An error stays until it is dismissed; a status notice is cleared after a timeout. */
  isError: boolean;
}

/** The notice shown to the user. A new notice replaces the current one. */
export class Notices {
  current?: Notice;
  readonly #emitChange: () => void;

  constructor(emitChange: () => void) {
    this.#emitChange = emitChange;
  }

  /** An undefined `content` clears the notice. */
  showError(content: Message | string | undefined): void {
    this.#set(content ? { content, isError: true } : undefined);
  }

  showStatus(text: string): void {
    this.#set({ content: text, isError: false });
  }

  clear(): void {
    if (this.current) this.#set(undefined);
  }

  #set(notice: Notice | undefined): void {
    this.current = notice;
    this.#emitChange();
  }
}
