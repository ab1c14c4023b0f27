const MAX_DEPTH = 100;

/** Undo and redo over immutable snapshots. */
export class History<T> {
  private undoStack: T[] = [];
  private redoStack: T[] = [];
  private lastGesture?: string;

  get canUndo(): boolean {
    return this.undoStack.length > 0;
  }

  get canRedo(): boolean {
    return this.redoStack.length > 0;
  }

  /** Records the state before a change. Consecutive changes with the same `gesture` are one undo step. */
  record(before: T, gesture?: string): void {
    if (!gesture || gesture !== this.lastGesture) this.undoStack = [...this.undoStack.slice(1 - MAX_DEPTH), before];
    this.lastGesture = gesture;
    this.redoStack = [];
  }

  undo(current: T): T | undefined {
    return this.transferSnapshot(this.undoStack, this.redoStack, current);
  }

  redo(current: T): T | undefined {
    return this.transferSnapshot(this.redoStack, this.undoStack, current);
  }

  private transferSnapshot(from: T[], to: T[], current: T): T | undefined {
    this.lastGesture = undefined;
    if (from.length) to.push(current);
    return from.pop();
  }
}
