import { fetchAsset, wasmUrl } from '../engine/host-browser.ts';
import type { Store } from '../state/store.ts';

const templateUrl = new URL(STANDALONE_TEMPLATE_FILE, import.meta.url);

/** Returns the playground as one page that runs offline, and opens on the scenario in `link` in the current language. */
export async function buildHtmlFile(store: Store, link: string): Promise<Blob> {
  const [template, gzippedWasm] = await Promise.all([
    fetchAsset(templateUrl).then((response) => response.blob()),
    fetchAsset(wasmUrl).then(({ body }) => new Response(body?.pipeThrough(new CompressionStream('gzip'))).blob()),
  ]);
  const assets = await new Blob([template, gzippedWasm]).arrayBuffer();
  const request = { link, language: store.appearance.language, templateLength: template.size };
  const worker = await store.pool.getWorker(0);
  const { body } = await worker.call('export.buildHtmlFile', request, new Uint8Array(assets), [assets]);
  return new Blob([body], { type: 'text/html' });
}
