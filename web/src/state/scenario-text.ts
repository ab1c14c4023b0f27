import type { OverrideLabel } from '../engine/generated/form.ts';
import type { Message } from '../engine/message.ts';
import type { Appearance } from './appearance.ts';
import type { CurrentScenario } from './current-scenario.ts';
import type { ViewState } from './view-state.ts';

interface Dependencies {
  current: CurrentScenario;
  view: ViewState;
  appearance: Appearance;
}

/**
 * The current scenario's texts in the current language, or "" where it has none. Only the texts of
 * a preset or a lesson are translated; those that a user wrote are returned verbatim.
 */
export class ScenarioText {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  get title(): string {
    const { current, view, appearance } = this.#deps;
    const title = this.#translateField('title');
    const lessonId = view.options.lesson ?? current.loaded.view.lesson;
    return lessonId ? appearance.translator.formatLessonTitle(lessonId, title) : title;
  }

  get about(): string {
    return this.#translateField('about');
  }

  get credit(): string {
    return this.#translateField('credit');
  }

  /** Appends the values with which events override the settings on which the run is compared. */
  formatRunName(name = ''): string {
    return this.translateRunName(name) + (this.#findOverrides(name)?.suffix ?? '');
  }

  translateRunName(name: string): string {
    const { runNames = {} } = this.#deps.current.loaded.labels;
    return this.#translateLabel(Object.hasOwn(runNames, name) ? runNames[name] : undefined, name);
  }

  /** Returns one phrase for each event that overrides a setting on which the run is compared. */
  describeRunOverrides(name: string): string[] {
    const { translator } = this.#deps.appearance;
    return this.#findOverrides(name)?.details.map((detail) => translator.formatMessage(detail)) ?? [];
  }

  #findOverrides(name: string): OverrideLabel | undefined {
    const { runOverrides = {} } = this.#deps.current.loaded.labels;
    return Object.hasOwn(runOverrides, name) ? runOverrides[name] : undefined;
  }

  #translateField(fieldName: 'title' | 'about' | 'credit'): string {
    const { labels, scenario } = this.#deps.current.loaded;
    return this.#translateLabel(labels[fieldName], scenario[fieldName] ?? '');
  }

  #translateLabel(label: Message | undefined, verbatimText: string): string {
    return label ? this.#deps.appearance.translator.formatMessage(label) : verbatimText;
  }
}
