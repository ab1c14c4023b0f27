// The article's copy buttons. Its embeds are defined by the public keyfall.js, as on any other site.

import { classifyReachability } from '../share/reachability.ts';

const isPublic = classifyReachability(location) === 'internet';

async function copySnippet(details: Element, button: HTMLButtonElement): Promise<void> {
  const snippet = details.querySelector('code') as HTMLElement;
  const status = details.querySelector('[role="status"]') as HTMLElement;
  try {
    await navigator.clipboard.writeText(snippet.textContent);
    status.textContent = button.dataset.copied ?? '';
  } catch {
    // A page served over plain HTTP has no clipboard, and the user may have denied permission.
    getSelection()?.selectAllChildren(snippet);
    status.textContent = button.dataset.denied ?? '';
  }
}

// The build does not know where the site will be hosted.
for (const url of document.querySelectorAll('.script-url'))
  url.textContent = new URL(url.textContent, location.href).href;
for (const note of document.querySelectorAll<HTMLElement>('.private-url')) note.hidden = isPublic;
for (const button of document.querySelectorAll<HTMLButtonElement>('details button'))
  button.addEventListener('click', () => copySnippet(button.closest('details') as Element, button));
