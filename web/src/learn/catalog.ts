import lessons from 'keyfall:lessons';
import type { Scenario } from '../engine/generated/scenario.ts';
import type { Lesson } from './content.ts';

export const lessonIds = lessons.map(({ id }) => id);

export const findLesson = (id: string | undefined) => lessons.find((lesson) => lesson.id === id);

/** Returns the argument of `Editor.load` that opens a lesson. */
export function createLessonSource({ id, en, scenario }: Lesson): { scenario: Scenario } {
  return { scenario: { ...scenario, title: en.title, view: { ...scenario.view, lesson: id } } };
}
