import type { Store } from '../state/store.ts';

export const mediaTypes = { csv: 'text/csv', json: 'application/json', svg: 'image/svg+xml' };

export type Format = keyof typeof mediaTypes;

/** Downloads `content` under a file name derived from `title`, which is the scenario's by default. */
export function downloadFile(store: Store, extension: string, content: Blob, title = store.scenarioText.title): void {
  const name =
    title
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'keyfall';
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: `${name}.${extension}` }).click();
  URL.revokeObjectURL(href);
}
