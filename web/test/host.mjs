// A third-party site: a static file server on a second loopback origin.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

// Like some real hosts, it has no MIME type for .wasm.
const mimeTypes = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Serves `files`, a map from path to text, and then `directory` under `prefix`, until the test ends. */
export async function startHost(t, { files = {}, directory, prefix = '/', headers = {} }) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://host').pathname.replace(/\/$/, '/index.html');
    const filePath = directory && path.startsWith(prefix) && join(directory, path.slice(prefix.length));
    const body = files[path] ?? (filePath && (await readFile(filePath).catch(() => undefined)));
    const type = mimeTypes[extname(path)] ?? 'application/octet-stream';
    const status = body ? 200 : path === '/favicon.ico' ? 204 : 404;
    response.writeHead(status, { 'Content-Type': type, ...headers }).end(body || undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

export const buildHtmlPage = (body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title><main>${body}</main></html>`;

/** Waits until the element's data-state is `state`. */
export const waitForEmbedState = (element, state) =>
  element.and(element.page().locator(`[data-state="${state}"]`)).waitFor({ state: 'attached' });

/** Waits until the element has drawn a chart and its clock has advanced. */
export async function waitForEmbedPlayback(element) {
  await element.locator('kf-chart canvas').first().waitFor();
  const clock = element.locator('.clock b');
  await clock.filter({ hasNotText: await clock.textContent() }).waitFor();
}

/** Returns the code blocks in `language` of docs/`name`, so that tests run the documented examples. */
export async function readDocCodeBlocks(name, language) {
  const page = await readFile(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
  return [...page.matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);
}
