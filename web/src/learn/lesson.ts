import { css, html, nothing, type PropertyValues } from 'lit';
import type { Evaluation } from '../engine/generated/lesson.ts';
import { findControl } from '../settings/control-spec.ts';
import { StoreElement } from '../ui/store-element.ts';
import '../settings/control-list.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { createLessonSource, findLesson } from './catalog.ts';
import type { Lesson } from './content.ts';
import { LessonEvaluator } from './evaluator.ts';
import {
  formatFeedback,
  formatReading,
  renderConclusion,
  renderExplanation,
  renderMeasurements,
} from './lesson-results.ts';
import { measurementTableStyles } from './measurement-table.ts';
import { type LessonProgress, Progress } from './progress.ts';
import { renderRichText, richTextStyles } from './rich-text.ts';

export { createLessonSource, findLesson, lessonIds } from './catalog.ts';

const reducedMotionQuery = matchMedia('(prefers-reduced-motion: reduce)');

/** The store's open lesson: its text, a prediction, the answer once the run has ended, and then a control. */
class LessonView extends StoreElement {
  static override properties = {
    progress: { attribute: false },
    takesFocus: { type: Boolean, attribute: 'takes-focus' },
  };

  static override styles = [
    baseStyles,
    richTextStyles,
    measurementTableStyles,
    css`
      :host { gap: 12px; }
      h3 { font-size: 20px; font-weight: 650; letter-spacing: -0.015em; line-height: 1.25; }
      .divided { margin-top: 4px; padding-top: 14px; border-top: 1px solid var(--line); }
      #question { max-width: none; font-weight: 600; }
      .choices { gap: 6px; }
      .choices button { justify-content: space-between; padding: 6px 12px; font-size: 14px; font-weight: 400; text-align: start; white-space: normal; }
      .choices [aria-pressed="true"] { border-color: var(--ink); box-shadow: inset 0 0 0 1px var(--ink); }
      .choices [aria-disabled="true"] { pointer-events: none; }
      .choices .incorrect { color: var(--muted); }
      .choices .right { font-weight: 600; }
      summary { color: var(--muted); font-size: 13px; cursor: pointer; }
      details > div { padding-top: 8px; }
      .control { padding: 12px; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); }
      .stack > .action { justify-self: start; max-width: 100%; white-space: normal; }
      .reading { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 12px; padding-top: 10px; border-top: 1px solid var(--line); }
      /* An outdated result keeps its space, so that the control does not move during a drag. */
      .outdated, .outdated * { visibility: hidden; }
      @media (max-width: 719px) {
        h3 { font-size: 17px; }
        #question { position: var(--question-position, static); bottom: 0; padding-block: 6px; background: var(--page); box-shadow: 0 -6px 6px var(--page); }
      }
    `,
  ];

  /** In memory, unless the owner supplies one that persists. */
  declare progress: Progress;
  /** Focuses the heading when a lesson opens. */
  declare takesFocus: boolean;

  private evaluator?: LessonEvaluator;
  private isOpening = false;

  constructor() {
    super();
    this.progress = new Progress();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.evaluator?.stop();
  }

  protected override willUpdate(changed: PropertyValues): void {
    const lesson = findLesson(this.store.editor.lessonId);
    this.isOpening = lesson !== this.evaluator?.lesson || changed.has('store');
    if (!this.isOpening) return;
    this.evaluator?.stop();
    this.evaluator = lesson && new LessonEvaluator(this.store, lesson);
  }

  protected override render() {
    if (!this.evaluator) return nothing;
    const { lesson, current, latest } = this.evaluator;
    const { title, text, question, choices } = lesson[this.store.appearance.language];
    const { prediction, isAnswered } = this.progress.get(lesson.id);
    const answer = isAnswered ? current?.current.answer : undefined;
    const renderChoice = (choice: string, index: number) => html`<button
      class=${answer === undefined ? '' : answer === index ? 'right' : 'incorrect'} aria-pressed=${prediction === index}
      aria-disabled=${!!isAnswered} @click=${() => this.submitPrediction(lesson, index)}>
      <span>${renderRichText(choice)}</span>${answer === index ? html`${icon('check')}<span class="visually-hidden">${this.t('lesson.correctAnswer', 'the correct answer')}</span>` : nothing}
    </button>`;
    return html`
      <h3 tabindex="-1">${title}</h3>
      ${text.map((paragraph) => html`<p>${renderRichText(paragraph)}</p>`)}
      <h4 class="eyebrow divided">${this.t('lesson.predict', 'Predict')}</h4>
      <p id="question">${renderRichText(question)}</p>
      <div class="stack choices" role="group" aria-labelledby="question">${choices.map(renderChoice)}</div>
      <div class="stack answer" role="status" aria-busy=${!!isAnswered && !current}>
        ${isAnswered ? this.renderAnswer(lesson, prediction, current, latest) : this.renderWaiting(prediction)}
      </div>
      ${isAnswered ? this.renderControl(lesson, current, latest) : nothing}
    `;
  }

  protected override updated(): void {
    const { evaluator, store } = this;
    if (!evaluator || !this.isConnected) return;
    const { lesson, current } = evaluator;
    if (this.isOpening) this.resumeLesson(lesson);
    const progress = this.progress.get(lesson.id);
    if (progress.prediction === undefined) return;
    evaluator.refresh();
    const isAnswered = progress.isAnswered || store.player.state === 'finished';
    const controlText = current ? current.baseline && current.current.controlText : progress.controlText;
    if (isAnswered !== !!progress.isAnswered || controlText !== progress.controlText)
      this.saveProgress(lesson, { ...progress, isAnswered, controlText });
  }

  private renderWaiting(prediction?: number) {
    if (prediction === undefined)
      return html`<p class="muted">${this.t('lesson.choose', 'Choose an answer to start the run.')}</p>`;
    return html`<div class="row">
      <p class="muted">${this.t('lesson.watch', 'Watch the charts.')}</p>
      <button @click=${this.skipToAnswer}>${this.t('lesson.skip', 'Skip to the answer')}</button>
    </div>`;
  }

  private renderAnswer(lesson: Lesson, prediction?: number, current?: Evaluation, latest?: Evaluation) {
    const { store } = this;
    const feedback = current
      ? html`<strong>${formatFeedback(store, lesson, current, prediction)}</strong>`
      : html`<span class="muted">${this.t('lesson.measuring', 'Measuring the run on the charts…')}</span>`;
    const editNotice = html`
      <p class="muted">${this.t('lesson.edited', 'The scenario has been edited, and differs from the one that the text describes.')}</p>
      <button class="action" @click=${() => this.restoreScenario(lesson)}>${this.t('lesson.restore', "Restore the lesson's scenario")}</button>`;
    return html`<p class="feedback">${feedback}</p>
      ${
        latest
          ? html`<div class="stack ${current ? '' : 'outdated'}">${renderExplanation(store, lesson, latest)}${latest.hasOtherEdits ? editNotice : nothing}</div>`
          : nothing
      }`;
  }

  private renderControl(lesson: Lesson, current?: Evaluation, latest?: Evaluation) {
    const { store } = this;
    const { name, to } = lesson.knob;
    const { turn, watch } = lesson[store.appearance.language];
    return html`<section class="stack divided">
      <h4 class="eyebrow">${this.t('lesson.control', 'Change a setting')}</h4>
      <p>${renderRichText(turn)}</p>
      <div class="stack control">
        <kf-control-list .store=${store} .names=${[name]}></kf-control-list>
        <button class="action" @click=${() => findControl(store, name)?.set(to)}>${this.t('lesson.setValue', 'Set it to {0}', to)}</button>
        <div class="reading" role="status">
          <span class="muted">${watch}</span>
          <b class="metric">${current ? formatReading(lesson, current) : '…'}</b>
        </div>
      </div>
      <div role="status">${current ? renderConclusion(store, lesson, current) : nothing}</div>
      ${latest ? html`<div class=${current ? '' : 'outdated'}>${renderMeasurements(store, lesson, latest)}</div>` : nothing}
      <button class="action" @click=${() => this.startOver(lesson)}>${icon('restart')}${this.t('lesson.startOver', 'Start over')}</button>
    </section>`;
  }

  /** Brings a run that has not started to where the saved progress left it. */
  private resumeLesson(lesson: Lesson): void {
    const { player } = this.store;
    const { prediction, isAnswered } = this.progress.get(lesson.id);
    if (this.takesFocus) this.focusHeading();
    if (prediction === undefined || player.playhead > 0) return;
    if (isAnswered) player.seek(player.duration);
    else this.startRun();
  }

  private saveProgress(lesson: Lesson, progress: LessonProgress): void {
    this.progress.set(lesson.id, progress);
    this.store.emitChange();
  }

  private submitPrediction(lesson: Lesson, index: number): void {
    const { prediction, isAnswered } = this.progress.get(lesson.id);
    if (isAnswered) return;
    if (prediction === undefined && this.store.player.state !== 'finished') this.startRun();
    this.saveProgress(lesson, { prediction: index });
  }

  private startRun(): void {
    const { player } = this.store;
    if (reducedMotionQuery.matches) player.seek(player.duration);
    else player.play();
  }

  private skipToAnswer(): void {
    this.focusPrediction();
    this.store.player.seek(this.store.player.duration);
  }

  /** An edit rather than a load, so that the view and the playhead are kept. */
  private restoreScenario(lesson: Lesson): Promise<boolean> {
    this.focusPrediction();
    return this.store.editor.edit((draft) => {
      for (const field of Object.keys(draft)) Reflect.deleteProperty(draft, field);
      Object.assign(draft, structuredClone(createLessonSource(lesson).scenario));
    });
  }

  private async startOver(lesson: Lesson): Promise<void> {
    if (!(await this.restoreScenario(lesson))) return;
    this.store.player.rerun(0, 'paused');
    this.saveProgress(lesson, {});
    this.focusHeading();
  }

  private focusHeading(): void {
    this.renderRoot.querySelector('h3')?.focus({ preventScroll: true });
  }

  private focusPrediction(): void {
    this.renderRoot.querySelector<HTMLElement>('[aria-pressed="true"]')?.focus({ preventScroll: true });
  }
}

customElements.define('kf-lesson', LessonView);
