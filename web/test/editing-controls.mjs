// Operates the controls of the page or of an embed. `root` is a page, or the locator of an embed.

import { buildHtmlPage, startHost } from './host.mjs';

export const getButton = (root, name) => root.getByRole('button', { name, exact: true });
export const getTextbox = (root, name) => root.getByRole('textbox', { name, exact: true });
export const getSelect = (root, name) => root.getByRole('combobox', { name, exact: true });
export const getSlider = (root, name) => root.getByRole('slider', { name, exact: true });
export const getOverrides = (root, name) => root.getByRole('group', { name: `Overrides of ${name}`, exact: true });

/** Waits for the queued edits, the rerun and the next render, and returns the scenario. */
export const getSettledScenario = (root) =>
  root.locator('kf-transport').evaluate(async ({ store }) => {
    await store.player.waitUntilSettled();
    await new Promise(requestAnimationFrame);
    return store.current.scenario;
  });

export async function submitText(root, name, text) {
  await getTextbox(root, name).fill(text);
  await getTextbox(root, name).press('Enter');
  return getSettledScenario(root);
}

/** Seeks to `ratio` of the duration with the time slider. */
export async function seekToRatio(root, ratio) {
  const slider = getSlider(root, 'Time');
  await slider.fill(String(Math.round(ratio * Number(await slider.getAttribute('max')))));
  await getSettledScenario(root);
}

/** Opens a third-party page with one embed of `scenario`, and returns the embed's locator. */
export async function openEmbed(t, site, scenario, attributes) {
  const body = `<script type="module" src="${site.url}keyfall.js"></script>
    <keyfall-playground ${attributes}><script type="application/json">${JSON.stringify(scenario)}</script></keyfall-playground>`;
  const page = await site.open(t, { url: await startHost(t, { files: { '/index.html': buildHtmlPage(body) } }) });
  await page.locator('kf-control').first().waitFor();
  return page.locator('keyfall-playground');
}
