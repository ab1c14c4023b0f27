import lessons from 'keyfall:lessons';
import { css, html, nothing } from 'lit';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';
import { createLessonSource } from './catalog.ts';
import type { Lesson } from './content.ts';
import './lesson.ts';
import { StoredProgress } from './progress.ts';
import { richTextStyles } from './rich-text.ts';

const progress = new StoredProgress();

/** The list of lessons, or the one that the view names. */
class Lessons extends StoreElement {
  static override styles = [
    baseStyles,
    richTextStyles,
    css`
      h3 { margin-bottom: 4px; }
      li button { justify-content: start; gap: 10px; width: calc(100% + 16px); margin: 0 -8px; padding: 4px 8px;
        font-size: 14px; font-weight: 400; text-align: start; white-space: normal; }
      li .muted { flex: none; width: 2ch; font-size: 12px; text-align: end; }
      li svg { margin-left: auto; }
      nav { display: flex; align-items: center; justify-content: space-between; gap: 8px; }
      nav .quiet { margin-left: -11px; }
      nav .quiet svg { rotate: 180deg; }
      .next { justify-self: start; max-width: 100%; white-space: normal; text-align: start; }
    `,
  ];

  protected override render() {
    const { lessonId } = this.store.editor;
    const index = lessons.findIndex(({ id }) => id === lessonId);
    return index < 0 ? this.renderList() : this.renderLesson(index);
  }

  private renderList() {
    const { language } = this.store.appearance;
    const groups = [...new Set(lessons.map(({ group }) => group[language]))];
    const renderItem = (
      lesson: Lesson,
    ) => html`<li><button class="quiet" id=${lesson.id} @click=${() => this.openLesson(lesson)}>
      <span class="muted" aria-hidden="true">${lessons.indexOf(lesson) + 1}</span>${lesson[language].title}
      ${progress.get(lesson.id).isAnswered ? html`${icon('check')}<span class="visually-hidden">${this.t('lesson.answered', 'answered')}</span>` : nothing}
    </button></li>`;
    return html`
      <p class="muted">${this.t('lesson.intro', 'Read a few lines, predict what will happen, watch it run, then change a setting.')}</p>
      ${groups.map(
        (name) => html`<section>
          <h3 class="eyebrow">${name}</h3>
          <ol>${lessons.filter(({ group }) => group[language] === name).map(renderItem)}</ol>
        </section>`,
      )}
    `;
  }

  private renderLesson(index: number) {
    const [lesson, next] = [lessons[index], lessons.at(index + 1)];
    return html`
      <nav aria-label=${this.t('panel.lessons', 'Lessons')}>
        <button class="quiet" @click=${() => this.closeLesson(lesson)}>${icon('chevron')}${this.t('lesson.all', 'All lessons')}</button>
        <span class="muted">${index + 1} / ${lessons.length}</span>
      </nav>
      <kf-lesson .store=${this.store} .progress=${progress} takes-focus></kf-lesson>
      ${
        next && progress.get(lesson.id).isAnswered
          ? html`<button class="primary next" @click=${() => this.openLesson(next)}>${this.t('lesson.next', 'Next: {0}', next[this.store.appearance.language].title)}</button>`
          : nothing
      }
    `;
  }

  /** Opens a lesson with its control as the user left it. */
  private async openLesson(lesson: Lesson): Promise<void> {
    const { editor, pool } = this.store;
    let { scenario } = createLessonSource(lesson);
    const { controlText: text } = progress.get(lesson.id);
    if (text !== undefined) {
      // A value that was stored for an earlier version of the lesson may be invalid, and is then ignored.
      const request = { scenario, name: lesson.knob.name, text };
      scenario = await pool.callEngine('lesson.setControl', request).catch(() => scenario);
    }
    await editor.load({ scenario }, { autoplay: false });
  }

  private async closeLesson({ id }: Lesson): Promise<void> {
    this.store.view.update({ lesson: undefined });
    await this.updateComplete;
    this.shadowRoot?.getElementById(id)?.focus();
  }
}

customElements.define('kf-lessons', Lessons);
