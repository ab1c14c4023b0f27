import assert from 'node:assert/strict';
import test, { after } from 'node:test';
import {
  findAccessibilityViolations,
  launchSite,
  runToEnd,
  waitForState,
  waitForSyncedUrl,
  withStore,
} from './browser.mjs';
import { lessons, myths } from './lesson-files.mjs';

const site = await launchSite();
after(site.close);

const getButton = (page, name) => page.getByRole('button', { name, exact: true });

/** Asserts that each computed number in `text` is a cell of the measurement table in `container`. */
async function assertMetricsAreInTable(text, container) {
  const cells = await container.locator('.measurements td').allInnerTexts();
  for (const metric of await text.locator('.metric').allInnerTexts()) assert.ok(cells.includes(metric), metric);
}

/** Answers the open lesson and sets its control, by keyboard. */
async function completeLesson(page, { en, knob, explainedChoice }) {
  const lesson = page.locator('kf-lesson');
  await lesson.getByRole('heading', { name: en.title }).waitFor();
  await lesson.locator('.choices button').first().press('Enter');
  await getButton(page, 'Skip to the answer').press('Enter');
  await lesson.locator('.explanation').waitFor();
  assert.equal(await lesson.locator('.choices button').nth(explainedChoice).getAttribute('class'), 'right', en.title);
  await assertMetricsAreInTable(lesson.locator('.explanation'), lesson);
  assert.doesNotMatch(await lesson.locator('.answer').innerText(), /[…{}`]/, en.title);

  await getButton(page, `Set it to ${knob.to}`).press('Enter');
  await lesson.locator('.moral').waitFor();
  assert.doesNotMatch(await lesson.locator('.moral').innerText(), /[…{}`]/, en.title);
  await waitForState(page, 'finished');
  assert.equal(await withStore(page, (store) => store.notices.current), undefined, en.title);
  return (await lesson.locator('.reading b').innerText()).split(' → ');
}

test('every lesson can be completed by keyboard, one after the other', async (t) => {
  const page = await site.open(t, { scenario: 'one-big-key' });
  await getButton(page, 'Lessons').press('Enter');
  await getButton(page, lessons[0].en.title).waitFor();
  assert.deepEqual(await findAccessibilityViolations(page), []);
  await getButton(page, lessons[0].en.title).press('Enter');

  for (const [index, lesson] of lessons.entries()) {
    const [before, changed] = await completeLesson(page, lesson);
    // One lesson demonstrates that its metric does not change.
    if (lesson.knob.watch !== 'responseRatio') assert.notEqual(changed, before, lesson.en.title);
    if (index % 12 === 0) assert.deepEqual(await findAccessibilityViolations(page), []);
    const next = lessons[index + 1];
    await getButton(page, next ? `Next: ${next.en.title}` : 'All lessons').press('Enter');
  }
  await page.locator('kf-lessons li').first().waitFor();
  assert.equal(await page.locator('kf-lessons li', { hasText: 'answered' }).count(), lessons.length);
});

test('a link opens its lesson, in the language of the browser', async (t) => {
  const [{ en, zh }] = lessons;
  const page = await site.open(t, { scenario: 'one-big-key' });
  await getButton(page, 'Lessons').click();
  await getButton(page, en.title).click();
  await page.locator('kf-lesson').waitFor();

  const options = { url: await waitForSyncedUrl(page), locale: 'zh-CN', colorScheme: 'dark', reducedMotion: 'reduce' };
  const otherPage = await site.open(t, options);
  await otherPage.locator('kf-lesson').getByRole('heading', { name: zh.title }).waitFor();
  await getButton(otherPage, zh.choices.at(-1)).click();
  await otherPage.getByText('回答正确。').waitFor();
  assert.deepEqual(await findAccessibilityViolations(otherPage), []);
});

test('a link opens its lesson by ID, whatever its title', async (t) => {
  const [{ en, scenario }] = lessons;
  const view = { ...scenario.view, lesson: 'dead-but-resident' };
  const page = await site.open(t, { scenario: { ...scenario, title: 'Dead, but still in memory', view } });
  const otherPage = await site.open(t, { url: await waitForSyncedUrl(page) });
  await otherPage.locator('kf-lesson').getByRole('heading', { name: en.title }).waitFor();
});

test('every myth shows its verdict and its evidence', async (t) => {
  const page = await site.open(t, { scenario: 'one-big-key' });
  await getButton(page, 'Myths').press('Enter');
  for (const [index, { en, scripts = [] }] of myths.entries()) {
    const myth = page.locator('kf-myths details').nth(index);
    await myth.locator('summary').press('Enter');
    await myth.locator('[aria-busy="false"]').waitFor();
    assert.match(await myth.locator('summary').innerText(), /(False|Outdated|Partly true)$/);
    assert.doesNotMatch(await myth.innerText(), /[…{}`]/, en.belief);
    await assertMetricsAreInTable(myth, myth);
    assert.equal(await myth.locator('pre').count(), scripts.flatMap(({ steps }) => steps).length, en.belief);
  }
  assert.deepEqual(await findAccessibilityViolations(page), []);

  await page.locator('#one-millisecond summary').click();
  await getButton(page, 'Watch the run').click();
  await page.locator('kf-finding [data-kind="time-cap"]').waitFor();
});

test('the finding describes the time at the playhead, and one click compares its fix', async (t) => {
  const workloads = [{ pattern: 'insert', rate: 1000, ttl: '10s' }];
  const page = await site.open(t, { scenario: { version: 1, duration: '1m', workloads } });
  const waitForFinding = (kind) => page.locator(`kf-finding [data-kind="${kind}"]`).waitFor();
  await runToEnd(page);
  await waitForFinding('dead-keys');
  await withStore(page, (store) => store.player.seek(5000));
  await waitForFinding('filling');
  await runToEnd(page);

  await getButton(page, 'Compare with active-expire-effort 10').press('Enter');
  await page.locator('kf-finding .badge').waitFor();
  await waitForState(page, 'finished');
  assert.equal(await page.locator('kf-finding button').count(), 0);
  await withStore(page, (store) => store.view.showRun(1));
  await waitForFinding('healthy');
});

test('a setting is marked ineffective for as long as it cannot affect the run', async (t) => {
  const page = await site.open(t, { scenario: 'useless-advice' });
  const badge = page.locator('kf-control', { hasText: 'maxmemory-policy' }).locator('.badge');
  await badge.waitFor({ state: 'attached' });
  await withStore(page, (store) => store.editor.setConfig('maxmemory', '3mb'));
  await badge.waitFor({ state: 'detached' });
});
