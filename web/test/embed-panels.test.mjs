import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { findAccessibilityViolations, launchSite } from './browser.mjs';
import { buildHtmlPage, readDocCodeBlocks, startHost, waitForEmbedState } from './host.mjs';

const site = await launchSite();
after(site.close);

const [, , resizeScript, panelsExample] = await readDocCodeBlocks('embedding.md', 'html');
const script = `<script type="module" src="${site.url}keyfall.js"></script>`;

async function openHostPage(t, body, { headers, ...options } = {}) {
  const url = await startHost(t, { files: { '/index.html': buildHtmlPage(body) }, headers });
  const page = await site.open(t, { url, viewport: { width: 900, height: 2400 }, ...options });
  return { page, embeds: page.locator('keyfall-playground') };
}

const setAttribute = (element, ...pair) => element.evaluate((node, pair) => node.setAttribute(...pair), pair);

/** Performs `submit`, and returns the reply that it adds to the console of `embed`. */
async function readReply(embed, submit) {
  const entries = embed.locator('kf-console .entry');
  const index = await entries.count();
  await submit();
  return entries.nth(index).locator('pre', { hasNotText: '…' }).innerText();
}

const typeCommand = (embed, line) =>
  readReply(embed, async () => {
    await embed.locator('kf-console input').fill(line);
    await embed.locator('kf-console input').press('Enter');
  });

const clickNextCommand = (embed) => readReply(embed, () => embed.locator('[aria-current="step"]').click());

/** Waits until the view in `iframe` has all of `selectors`, and fills its frame to within `maxGap` px without scrolling. */
async function waitUntilFrameFits(iframe, selectors, maxGap) {
  for (const selector of selectors) await iframe.contentFrame().locator(selector).first().waitFor();
  const frame = await (await iframe.elementHandle()).contentFrame();
  await frame.waitForFunction((maxGap) => {
    const { scrollHeight, scrollWidth } = document.documentElement;
    return (
      scrollHeight <= innerHeight && scrollWidth <= innerWidth && innerHeight - document.body.offsetHeight <= maxGap
    );
  }, maxGap);
}

test('the documented commands run on an empty server, under the documented policy, and Reset undoes them', async (t) => {
  const [, policy] = await readDocCodeBlocks('embedding.md', 'text');
  const headers = {
    'Content-Security-Policy': policy.replaceAll('https://keyfall.example', new URL(site.url).origin).trim(),
  };
  const { page, embeds } = await openHostPage(t, script + panelsExample.repeat(2), { headers });
  const [embed, otherEmbed] = await embeds.all();
  await waitForEmbedState(embed, 'paused');
  const replies = [];
  while (replies.length < 7) replies.push(await clickNextCommand(embed));
  assert.deepEqual(replies.toSpliced(5, 1), ['OK', '"socks"', '(integer) 1', 'OK', '(integer) 1', '(integer) 0']);
  assert.equal(await embed.locator('kf-chart').count(), 0);
  assert.deepEqual(await findAccessibilityViolations(page), []);

  await typeCommand(embed, 'SET other 1');
  assert.equal(await typeCommand(otherEmbed, 'DBSIZE'), '(integer) 0');
  await embed.getByRole('button', { name: 'Reset' }).click();
  await embed.locator('[aria-current="step"]', { hasText: 'SET cart socks' }).waitFor();
  assert.match(await typeCommand(embed, 'INFO stats'), /expired_keys:0/);
  assert.equal(await typeCommand(embed, 'DBSIZE'), '(integer) 0');
  await waitForEmbedState(embed, 'paused');
  assert.deepEqual(await page.evaluate(() => [localStorage.length, sessionStorage.length, document.cookie]), [
    0,
    0,
    '',
  ]);
});

test('the console, the charts and the panels share one server', async (t) => {
  const tag = '<keyfall-playground commands="SET cart socks PX 1" charts="keys" panels="map cycle eviction">';
  const { embeds: embed } = await openHostPage(t, `${script}${tag}</keyfall-playground>`);
  await clickNextCommand(embed);
  await embed.locator('kf-map li', { hasText: /^Live1$/ }).waitFor();
  await embed.locator('kf-chart dd').getByText('1', { exact: true }).first().waitFor();

  await embed.locator('kf-cycle').getByRole('button', { name: 'Next cycle' }).click();
  await embed
    .locator('kf-cycle')
    .getByText(/1 dead/)
    .waitFor();
  assert.match(await typeCommand(embed, 'INFO stats'), /expired_keys:1\b/);

  await typeCommand(embed, 'CONFIG SET maxmemory-policy allkeys-lru');
  await typeCommand(embed, 'SET other 1');
  await embed.getByRole('button', { name: 'Evict one key' }).click();
  await embed.getByText('Evicted key').waitFor();
  assert.match(await typeCommand(embed, 'INFO stats'), /evicted_keys:1\b/);
});

test('panels load when an attribute adds them, and an invalid value shows an error until it is corrected', async (t) => {
  const { page, embeds: embed } = await openHostPage(
    t,
    `${script}<keyfall-playground autoplay="false"></keyfall-playground>`,
  );
  await waitForEmbedState(embed, 'paused');
  const tags = ['kf-console', 'kf-map', 'kf-cycle', 'kf-eviction', 'kf-differences', 'kf-lesson'];
  assert.deepEqual(await page.evaluate((tags) => tags.filter((tag) => customElements.get(tag)), tags), []);

  await setAttribute(embed, 'panels', 'consol');
  const error = embed.getByRole('alert').getByText('panels: unknown name "consol"; did you mean "console"?');
  await error.waitFor();
  await setAttribute(embed, 'panels', 'console');
  await error.waitFor({ state: 'detached' });
  await typeCommand(embed, 'SET cart socks');

  // Other changes keep the server and the console's log.
  await setAttribute(embed, 'panels', 'compare, console');
  await setAttribute(embed, 'charts', 'none');
  await embed.getByRole('button', { name: 'All strategies' }).click();
  await embed.locator('kf-differences tbody tr').nth(2).waitFor();
  assert.equal(await embed.locator('kf-chart').count(), 0);
  assert.equal(await embed.locator('kf-console .entry').count(), 1);
  await setAttribute(embed, 'lang', 'zh');
  await embed.getByLabel('Redis 命令').waitFor();

  // Commands without a scenario select the empty server.
  await setAttribute(embed, 'commands', 'DBSIZE');
  await embed.getByRole('group', { name: 'Redis 8.8' }).waitFor();
  assert.equal(await clickNextCommand(embed), '(integer) 0');
});

test('a lesson waits for its answer, shows its control, and can be reset', async (t) => {
  const { page, embeds: embed } = await openHostPage(
    t,
    `${script}<keyfall-playground lesson="lazy-deletoin" speed="max"></keyfall-playground>`,
  );
  await embed.getByText('lesson: unknown name "lazy-deletoin"; did you mean "lazy-deletion"?').waitFor();
  await setAttribute(embed, 'lesson', 'lazy-deletion');
  const prompt = embed.getByText('Choose an answer to start the run.');
  await prompt.waitFor();
  await waitForEmbedState(embed, 'paused');
  await embed.locator('kf-lesson .choices button').first().click();
  await embed.locator('kf-lesson kf-control').waitFor();
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);
  await embed.getByRole('button', { name: 'Reset', exact: true }).click();
  await prompt.waitFor();
  await waitForEmbedState(embed, 'paused');
});

test('with the documented script, an iframe has the height of its content at every width', async (t) => {
  const src = `${site.url}embed.html?panels=map&commands=SET+a+1%0AINFO`;
  const { page } = await openHostPage(t, `${resizeScript}<iframe width="100%" frameborder="0" src="${src}"></iframe>`);
  const iframe = page.locator('iframe');
  for (const width of [320, 1440]) {
    await page.setViewportSize({ width, height: 2400 });
    await clickNextCommand(iframe.contentFrame().locator('keyfall-playground'));
    await waitUntilFrameFits(iframe, ['kf-chart canvas', 'kf-map canvas'], 2);
  }
});

test("Share's iframe has the selected panels and commands, and fits at every width without a script", async (t) => {
  const scenario = { duration: '1m', workloads: [{ pattern: 'insert', rate: 10, ttl: '5s' }] };
  const sharePage = await site.open(t, { scenario });
  await sharePage.getByRole('button', { name: 'Share', exact: true }).click();
  const dialog = sharePage.getByRole('dialog');
  await dialog.getByRole('button', { name: 'iframe' }).click();
  await dialog.getByRole('checkbox', { name: 'Keyspace', exact: true }).check();
  await dialog.getByRole('textbox', { name: 'Commands' }).fill('SET a "<b> & c"\n\nGET a');
  await sharePage.keyboard.press('Tab');
  await dialog.locator('iframe[src*="commands"]').contentFrame().locator('kf-map canvas').waitFor();
  await dialog.locator('kf-frame-preview').evaluate(async ({ probeFrame }) => {
    // The snippet is final once the narrow copy has drawn its map, and has posted the resulting height.
    const findMap = (root) =>
      root?.querySelector('kf-map') ??
      [...(root?.querySelectorAll('*') ?? [])].map((node) => findMap(node.shadowRoot)).find(Boolean);
    while (!findMap(probeFrame.contentDocument)?.answer) await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
  });
  const snippet = await dialog.getByRole('textbox', { name: 'iframe' }).inputValue();

  await dialog.getByRole('checkbox', { name: 'line of script' }).check();
  assert.ok((await dialog.getByRole('textbox', { name: 'iframe' }).inputValue()).startsWith(resizeScript));
  await dialog.getByRole('button', { name: 'Tag' }).click();
  await dialog.getByRole('combobox', { name: 'Lesson' }).selectOption('lazy-deletion');
  await dialog.locator('kf-lesson h3').waitFor();
  assert.doesNotMatch(await dialog.getByRole('textbox', { name: 'Tag' }).inputValue(), / link=/);
  await sharePage.close();

  const { page } = await openHostPage(t, snippet, { headers: { 'Content-Security-Policy': "script-src 'none'" } });
  const iframe = page.locator('iframe');
  const embed = iframe.contentFrame().locator('keyfall-playground');
  await clickNextCommand(embed);
  assert.equal(await clickNextCommand(embed), '"<b> & c"');
  await typeCommand(embed, 'INFO');
  for (const width of [320, 390, 1440]) {
    await page.setViewportSize({ width, height: 2400 });
    await waitUntilFrameFits(iframe, ['kf-chart canvas', 'kf-map canvas'], width === 1440 ? Number.MAX_VALUE : 4);
  }
});
