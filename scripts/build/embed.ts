import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

const EMBED_DIRECTORY = 'cmd/keyfall/site/files';

function listFiles(directory: string): string[] {
  const names = readdirSync(directory, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => statSync(join(directory, name)).isFile());
}

/** Writes a gzipped copy of dist/ to EMBED_DIRECTORY, for go:embed, and removes stale files there. */
export function syncEmbeddedSite(): void {
  const staleFiles = new Set(listFiles(EMBED_DIRECTORY).filter((name) => name !== '.gitkeep'));
  for (const name of listFiles('dist')) {
    const target = join(EMBED_DIRECTORY, `${name}.gz`);
    staleFiles.delete(`${name}.gz`);
    // An asset's name contains its content hash, so an existing copy is up to date.
    if (dirname(name) === 'assets' && existsSync(target)) continue;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, gzipSync(readFileSync(join('dist', name)), { level: 9 }));
  }
  for (const name of staleFiles) rmSync(join(EMBED_DIRECTORY, name));
}
