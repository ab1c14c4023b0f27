// The parts of a lesson that state something about a run. Each renders only what the evaluation supports.

import { html, nothing } from 'lit';
import type { Evaluation, Outcome } from '../engine/generated/lesson.ts';
import type { Store } from '../state/store.ts';
import type { Lesson } from './content.ts';
import { MISSING_VALUE, renderMeasurementTable } from './measurement-table.ts';
import { renderRichText } from './rich-text.ts';

function formatControlValue({ appearance }: Store, { knob }: Lesson, { values, controlText }: Outcome): string {
  return values[knob.name]?.text || controlText || appearance.translator.t('lesson.unset', 'not set');
}

const formatWatchedValue = ({ knob }: Lesson, { values }: Outcome) => values[knob.watch]?.text ?? MISSING_VALUE;

/** Says whether `prediction` is correct for the run on the charts. */
export function formatFeedback(store: Store, lesson: Lesson, { current, baseline }: Evaluation, prediction?: number) {
  const { translator } = store.appearance;
  if (current.answer === undefined)
    return translator.t('lesson.noAnswer', 'None of these answers holds for the run on the charts.');
  const isCorrect = prediction === current.answer;
  if (!baseline)
    return isCorrect
      ? translator.t('lesson.correct', 'You were right.')
      : translator.t('lesson.incorrect', 'Not quite.');
  const control = [lesson.knob.name, formatControlValue(store, lesson, current)];
  return isCorrect
    ? translator.t('lesson.answerHolds', 'With {0} = {1}, your answer holds.', ...control)
    : translator.t('lesson.otherAnswerHolds', 'With {0} = {1}, the marked answer holds.', ...control);
}

/** Explains the run on the charts. Failing that, offers the baseline's explanation, collapsed and labelled. */
export function renderExplanation(store: Store, lesson: Lesson, { current, baseline }: Evaluation) {
  const { translator, language } = store.appearance;
  const renderParagraphs = ({ values }: Outcome) =>
    lesson[language].answer.map((paragraph) => html`<p>${renderRichText(paragraph, values)}</p>`);
  if (current.isExplanationSupported) return html`<div class="stack explanation">${renderParagraphs(current)}</div>`;
  if (!baseline?.isExplanationSupported)
    return html`<p class="muted">${translator.t('lesson.unexplained', "The lesson's explanation does not apply to this run. The table below has its measurements.")}</p>`;
  const control = [lesson.knob.name, formatControlValue(store, lesson, baseline)];
  return html`<details>
    <summary>${translator.t('lesson.baselineExplanation', 'Explanation for {0} = {1} (not the run on the charts)', ...control)}</summary>
    <div class="stack">${renderParagraphs(baseline)}</div>
  </details>`;
}

/** The watched measurement, before and after the control's change. */
export function formatReading(lesson: Lesson, { current, baseline }: Evaluation): string {
  return (baseline ? [baseline, current] : [current]).map((outcome) => formatWatchedValue(lesson, outcome)).join(' → ');
}

/** Once the control has changed, renders the conclusion, or else what the run shows and how to reach the conclusion. */
export function renderConclusion(store: Store, lesson: Lesson, evaluation: Evaluation) {
  const { translator, language } = store.appearance;
  const { current, baseline, hasOtherEdits, isConclusionSupported } = evaluation;
  const { moral, watch } = lesson[language];
  const { name, to } = lesson.knob;
  if (isConclusionSupported) return html`<p class="moral">${renderRichText(moral, current.values)}</p>`;
  if (!baseline) return nothing;
  const readings = [current, baseline].flatMap((outcome) => [
    formatControlValue(store, lesson, outcome),
    formatWatchedValue(lesson, outcome),
  ]);
  const remedy = hasOtherEdits
    ? translator.t(
        'lesson.restoreAndTryValue',
        "To see the conclusion, restore the lesson's scenario and set it to {0}.",
        to,
      )
    : translator.t('lesson.tryValue', 'To see the conclusion, set it to {0}.', to);
  return html`<p class="unsupported">
    ${translator.t('lesson.unsupported', "This run does not support the lesson's conclusion. {0}: {3} with {1} = {2}, and {5} with {4}.", watch, name, ...readings)}
    ${remedy}
  </p>`;
}

export function renderMeasurements(store: Store, lesson: Lesson, { current, baseline, definitions }: Evaluation) {
  const { translator } = store.appearance;
  const createColumn = (outcome: Outcome, note: string) => ({
    heading: formatControlValue(store, lesson, outcome),
    note,
    values: outcome.values,
  });
  const columns = baseline
    ? [
        createColumn(baseline, translator.t('lesson.beforeChange', 'before')),
        createColumn(current, translator.t('lesson.onCharts', 'on the charts')),
      ]
    : [{ values: current.values }];
  return renderMeasurementTable(store, definitions, columns);
}
