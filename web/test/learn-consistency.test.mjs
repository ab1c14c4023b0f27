// A lesson states only what the run on the charts supports, also after a reload.

import assert from 'node:assert/strict';
import test, { after } from 'node:test';
import { sliderStepsByName } from '../src/settings/slider-steps.ts';
import { findAccessibilityViolations, launchSite, waitForState, waitForSyncedUrl, withStore } from './browser.mjs';
import { lessons, readControlResults } from './lesson-files.mjs';

const site = await launchSite();
after(site.close);

const getButton = (page, name) => page.getByRole('button', { name, exact: true });
const findLesson = (id) => lessons.find((lesson) => lesson.id === id);

async function openLessonList(t, options) {
  const page = await site.open(t, { scenario: { version: 1, duration: '1s' }, reducedMotion: 'reduce', ...options });
  await getButton(page, 'Lessons').click();
  return page;
}

async function answerLesson(t, id, choiceIndex) {
  const page = await openLessonList(t);
  await page.locator(`kf-lessons #${id}`).click();
  await page.locator('kf-lesson .choices button').nth(choiceIndex).click();
  await page.locator('kf-lesson .explanation').waitFor();
  return page;
}

/** Waits for the evaluation of the current scenario, and returns what the lesson shows, in the form of readControlResults. */
async function readLesson(page) {
  await withStore(page, (store) => store.player.waitUntilIdle());
  await page.locator('kf-lesson .feedback strong').waitFor();
  return page.locator('kf-lesson').evaluate(({ shadowRoot }) => {
    const answer = [...shadowRoot.querySelectorAll('.choices button')].findIndex(
      ({ className }) => className === 'right',
    );
    return {
      answer: answer < 0 ? 'none' : String(answer),
      explanation: String(!!shadowRoot.querySelector('.explanation')),
      conclusion: String(!!shadowRoot.querySelector('.moral')),
      reading: shadowRoot.querySelector('.reading b').textContent.split(' → ').at(-1).replace('–', ''),
    };
  });
}

async function reloadPage(page) {
  await waitForSyncedUrl(page);
  await page.reload();
  await page.locator('kf-lesson h3').waitFor();
}

test('the native tests cover both ends of each slider', () => {
  for (const lesson of lessons) {
    const steps = sliderStepsByName[lesson.knob.name.split('.').at(-1)];
    const testedValues = readControlResults(lesson).map(({ text }) => text);
    for (const { text } of steps ? [steps[0], steps.at(-1)] : [])
      assert.ok(testedValues.includes(text), `${lesson.id}: ${text}`);
  }
});

test('after a reload, every lesson agrees with the native engine on a value that is not the suggested one', async (t) => {
  const page = await openLessonList(t);
  const expectedByLesson = new Map();
  for (const lesson of lessons) {
    const results = readControlResults(lesson);
    const { text, ...expected } =
      results.find(({ conclusion, explanation }) => conclusion === 'false' && explanation === 'false') ?? results[0];
    const progress = JSON.stringify({ prediction: 0, isAnswered: true, controlText: text });
    await page.evaluate(([key, value]) => localStorage.setItem(key, value), [`keyfall.lesson.${lesson.id}`, progress]);
    expectedByLesson.set(lesson, expected);
  }
  await page.reload();
  await getButton(page, 'Lessons').click();
  for (const [lesson, expected] of expectedByLesson) {
    await page.locator(`kf-lessons #${lesson.id}`).click();
    await page.locator('kf-lesson h3').waitFor();
    assert.deepEqual(await readLesson(page), expected, lesson.id);
    const choices = await page.locator('kf-lesson select option').allInnerTexts();
    if (choices.length)
      assert.deepEqual(
        choices.sort(),
        readControlResults(lesson)
          .map(({ text }) => text)
          .sort(),
        lesson.id,
      );
    await getButton(page, 'All lessons').click();
  }
});

test('an unsupported conclusion is withheld, and progress survives a reload', async (t) => {
  const page = await answerLesson(t, 'the-volatile-trap', 1);
  const lesson = page.locator('kf-lesson');
  await lesson.getByRole('combobox').selectOption('noeviction');
  const expected = { answer: 'none', explanation: 'false', conclusion: 'false', reading: '39,154' };
  assert.deepEqual(await readLesson(page), expected);
  assert.match(
    await lesson.locator('.unsupported').innerText(),
    /39,154 with maxmemory-policy = noeviction.*set it to allkeys-lru/,
  );
  assert.deepEqual(await findAccessibilityViolations(page), []);

  await reloadPage(page);
  assert.deepEqual(await readLesson(page), expected);
  assert.equal(await lesson.locator('.choices button').nth(1).getAttribute('aria-pressed'), 'true');
  assert.equal(await lesson.getByRole('combobox').inputValue(), 'noeviction');

  await getButton(page, 'Set it to allkeys-lru').click();
  await lesson.locator('.moral').waitFor();
  await reloadPage(page);
  assert.deepEqual(await readLesson(page), { answer: '0', explanation: 'false', conclusion: 'true', reading: '0' });

  await getButton(page, 'Start over').click();
  await lesson.getByText('Choose an answer').waitFor();
  await reloadPage(page);
  await lesson.getByText('Choose an answer').waitFor();
});

test('the answer is marked against the server on the charts', async (t) => {
  const page = await answerLesson(t, 'big-keys', 2);
  assert.equal((await readLesson(page)).answer, '2');
  // Valkey frees expired values in the background by default.
  await withStore(page, (store) => store.editor.edit((draft) => Object.assign(draft, { server: 'valkey-9.1' })));
  assert.equal((await readLesson(page)).answer, '0');
  await reloadPage(page);
  assert.equal((await readLesson(page)).answer, '0');

  await getButton(page, "Restore the lesson's scenario").click();
  await page.locator('kf-lesson').getByText('You were right.').waitFor();
});

test('a reload does not start the run of an unanswered lesson', async (t) => {
  const page = await openLessonList(t, { reducedMotion: 'no-preference' });
  await page.locator('kf-lessons #thrash').click();
  await page.locator('kf-lesson h3').waitFor();
  await reloadPage(page);
  await waitForState(page, 'paused');
  assert.equal(await withStore(page, (store) => store.player.playhead), 0);
});

test('a link with a released title shows the current title in the language of the reader', async (t) => {
  const { id, en, zh, scenario } = findLesson('thrash');
  const page = await site.open(t, { scenario: { version: 1, duration: '1s' } });
  const request = { scenario: { ...scenario, title: 'Thrash' }, view: { lesson: id } };
  const { fragment } = await withStore(
    page,
    (store, request) => store.pool.callEngine('scenario.share', request),
    request,
  );
  for (const [locale, { title }] of [
    ['en-GB', en],
    ['zh-CN', zh],
  ]) {
    const otherPage = await site.open(t, { url: `${site.url}#${fragment}`, locale });
    await otherPage.locator('kf-lesson h3').waitFor();
    assert.equal(await withStore(otherPage, (store) => store.scenarioText.title), title);
  }
});
