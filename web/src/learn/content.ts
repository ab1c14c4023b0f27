// The contents of the files in web/lessons and web/myths.

import type { MythSpec, Spec } from '../engine/generated/lesson.ts';
import type { Scenario } from '../engine/generated/scenario.ts';
import type { Language } from '../i18n/translator.ts';

interface LessonText {
  title: string;
  text: string[];
  question: string;
  choices: string[];
  answer: string[];
  turn: string;
  watch: string;
  moral: string;
}

export interface Lesson extends Spec, Record<Language, LessonText> {
  id: string;
  group: Record<Language, string>;
  scenario: Scenario;
}

export interface Myth extends MythSpec, Record<Language, { belief: string; truth: string; unshown?: string }> {
  id: string;
  verdict: 'false' | 'outdated' | 'partly';
}
