// The entry point of the HTML file. It creates blob URLs for the files that the site would fetch, and then starts the page.
// Go's package standalone writes the two data elements.

/** Provided by scripts/build/standalone.ts. */
declare const WORKER_SOURCE: string;

/** Removes the element `id` from the document, and returns its text. */
function extractData(id: string): string {
  const element = document.getElementById(id) as HTMLElement;
  element.remove();
  return element.textContent;
}

function decompressBase64(text: string): Promise<Blob> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).blob();
}

const { fragment, language = '' } = JSON.parse(extractData('keyfall-state'));
const wasm = decompressBase64(extractData('keyfall-wasm'));
const root = document.documentElement;
// Without its data elements, and before anything renders, the document equals the template.
const template = new Blob([`<!doctype html>\n${root.outerHTML}`]);

Object.assign(root.dataset, { standalone: '', language });
Object.assign(globalThis, {
  STANDALONE_TEMPLATE_FILE: URL.createObjectURL(template),
  WORKER_FILE: URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' })),
  WASM_FILE: URL.createObjectURL(await wasm),
});
// After a reload, the URL has the user's changes.
if (!location.hash) history.replaceState(null, '', `#${fragment}`);
await import('./main.ts');

export {};
