import type { Notices } from './notices.ts';
import type { Player } from './player.ts';

/** The ID of an open panel, and the properties to assign to its element. */
interface OpenPanel {
  id: string;
  properties?: object;
}

interface Dependencies {
  player: Player;
  notices: Notices;
  emitChange(): void;
}

/** Which dialog and which side panel are open. The component that renders them maps IDs to elements. */
export class PanelState {
  dialog?: OpenPanel;
  sidePanel?: OpenPanel;
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  openDialog(id: string, properties?: object): void {
    this.dialog = { id, properties };
    this.#finishOpening();
  }

  /** Also closes the dialog, which would cover the side panel. */
  openSidePanel(id: string, properties?: object): void {
    this.dialog = undefined;
    this.sidePanel = { id, properties };
    this.#finishOpening();
  }

  /** Closes the panel `id`; by default, the topmost one. */
  close(id = (this.dialog ?? this.sidePanel)?.id): void {
    if (this.dialog && this.dialog.id === id) {
      this.dialog = undefined;
      // An error about the dialog's input no longer applies.
      if (this.#deps.notices.current?.isError) this.clearNotice();
    }
    if (this.sidePanel?.id === id) this.sidePanel = undefined;
    this.#deps.emitChange();
  }

  /** Clears the notice of an earlier action. The error that stopped the player stays until its runs restart. */
  clearNotice(): void {
    if (this.#deps.player.state !== 'error') this.#deps.notices.clear();
  }

  #finishOpening(): void {
    this.clearNotice();
    this.#deps.emitChange();
  }
}
