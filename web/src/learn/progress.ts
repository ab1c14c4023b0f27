/** What the user has done in one lesson. */
export interface LessonProgress {
  /** The index of the chosen answer. */
  prediction?: number;
  /** The run has ended since the prediction, so the answer is shown. */
  isAnswered?: boolean;
  /** The control's value, if it is not the lesson's. */
  controlText?: string;
}

/** The progress in each lesson, by ID, in memory. */
export class Progress {
  readonly #byLessonId = new Map<string, LessonProgress>();

  get(lessonId: string): LessonProgress {
    return this.#byLessonId.get(lessonId) ?? {};
  }

  set(lessonId: string, progress: LessonProgress): void {
    this.#byLessonId.set(lessonId, progress);
  }
}

const KEY_PREFIX = 'keyfall.lesson.';

function parseProgress(json: string): LessonProgress {
  const { prediction, isAnswered, controlText } = JSON.parse(json);
  if (!Number.isInteger(prediction)) return {};
  return {
    prediction,
    isAnswered: isAnswered === true,
    controlText: typeof controlText === 'string' ? controlText : undefined,
  };
}

/**
 * Progress that persists in localStorage, with one item per lesson so that tabs do not overwrite each other's lessons.
 * If the browser blocks storage, or an item is malformed, the progress in memory is used.
 */
export class StoredProgress extends Progress {
  readonly #loadedIds = new Set<string>();

  override get(lessonId: string): LessonProgress {
    if (!this.#loadedIds.has(lessonId)) {
      this.#loadedIds.add(lessonId);
      try {
        super.set(lessonId, parseProgress(localStorage.getItem(KEY_PREFIX + lessonId) ?? '{}'));
      } catch {}
    }
    return super.get(lessonId);
  }

  override set(lessonId: string, progress: LessonProgress): void {
    this.#loadedIds.add(lessonId);
    super.set(lessonId, progress);
    try {
      localStorage.setItem(KEY_PREFIX + lessonId, JSON.stringify(progress));
    } catch {}
  }
}
