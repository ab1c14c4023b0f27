import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { browserOptions, sitePlugins } from './bundle.ts';

// No source is a network location, so the browser blocks any request.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  "style-src 'unsafe-inline'",
  'img-src data:',
  'connect-src blob:',
].join('; ');

// esbuild escapes "</script", but not "<!--". After "<!--" and "<script", the HTML parser ignores "</script>" until it reads "-->".
const SCRIPT_TERMINATOR = '// -->';

async function bundleToText(entryPoint: string, define?: Record<string, string>): Promise<string> {
  const options = { ...browserOptions, entryPoints: [entryPoint], define, plugins: sitePlugins };
  return (await build({ ...options, write: false })).outputFiles[0].text;
}

/**
 * Writes the template of the HTML file to dist/assets/ and returns its file name. It is web/index.html with everything
 * inline except the wasm, which is added to each HTML file, so that dist/ has only one copy.
 */
export async function bundleStandaloneTemplate(workerFile: string): Promise<string> {
  const workerSource = readFileSync(`dist/assets/${workerFile}`, 'utf8');
  const script = await bundleToText('web/src/standalone.ts', { WORKER_SOURCE: JSON.stringify(workerSource) });
  const styles = await bundleToText('web/src/shell/page.css');
  const replacements = {
    '<title>': `<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">\n<title>`,
    '"icon.svg"': `"data:image/svg+xml;base64,${readFileSync('web/public/icon.svg', 'base64')}"`,
    '<link rel="stylesheet" href="src/shell/page.css">': `<style>${styles}</style>`,
    '<script type="module" src="src/main.ts">': `<script type="module">${script}${SCRIPT_TERMINATOR}`,
  };
  let html = readFileSync('web/index.html', 'utf8');
  for (const [markup, replacement] of Object.entries(replacements)) {
    if (!html.includes(markup)) throw new Error(`web/index.html: ${markup} is missing; update ${import.meta.filename}`);
    html = html.replace(markup, () => replacement);
  }
  // Not .html: hosts and bundlers rewrite or redirect such files.
  const name = `standalone-${createHash('sha256').update(html).digest('hex').slice(0, 8)}.txt`;
  writeFileSync(`dist/assets/${name}`, html);
  return name;
}
