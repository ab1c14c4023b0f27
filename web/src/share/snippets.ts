import { splitList } from './embed-options.ts';

/** The site URL and the serialized scenario. */
export interface SharedScenario {
  /** The URL of the site's directory, ending in a slash. */
  site: string;
  link: string;
  fragment: string;
  title: string;
  /** The scenario as a file's text. */
  file: string;
}

/** An embed's attributes other than its link. Empty ones are omitted. A `lesson` replaces the link's scenario. */
export type EmbedOptions = Partial<
  Record<'lesson' | 'charts' | 'knobs' | 'panels' | 'commands' | 'theme' | 'lang' | 'autoplay', string>
>;

export const hasConsole = ({ panels, commands }: EmbedOptions) => !!commands || splitList(panels).includes('console');

export interface FrameSize {
  height: number;
  /** The snippet includes a script that keeps the iframe's height equal to its content's. */
  hasResizeScript: boolean;
}

/** Resizes every iframe view on a page to its content. */
const RESIZE_SCRIPT =
  "<script>addEventListener('message', (e) => { for (const f of document.querySelectorAll('iframe')) if (f.contentWindow === e.source && e.data?.type === 'keyfall:height') f.height = e.data.height })</script>";

const attributeEscapes: Record<string, string> = {
  '&': '&amp;',
  '"': '&quot;',
  '<': '&lt;',
  '>': '&gt;',
  '\n': '&#10;',
};

/** Escapes all ASCII punctuation that HTML, Markdown or a template language such as Vue's could interpret. */
function escapeText(text: string): string {
  return text.replace(/[^a-z0-9 ,.\xa0-\uffff]/gi, (character) => `&#${character.charCodeAt(0)};`);
}

/** Also escapes line breaks, because Markdown recognizes an HTML block only by a start tag on one line. */
const escapeAttribute = (text: string) => text.replace(/[&"<>\n]/g, (character) => attributeEscapes[character]);

const listNonEmptyEntries = (attributes: Record<string, string>) =>
  Object.entries(attributes).filter(([, value]) => value);

export function formatTagSnippet(shared: SharedScenario, options: EmbedOptions): string {
  const { site, title } = shared;
  const link = options.lesson ? buildFrameUrl(shared, options) : shared.link;
  const attributes = listNonEmptyEntries({ ...options, link: options.lesson ? '' : shared.fragment }).map(
    ([name, value]) => `${name}="${escapeAttribute(value)}"`,
  );
  return [
    `<script type="module" src="${escapeAttribute(site)}keyfall.js"></script>`,
    `<keyfall-playground ${attributes.join(' ')}>`,
    `  <a href="${escapeAttribute(link)}">${escapeText(title)}</a>`,
    '</keyfall-playground>',
  ].join('\n');
}

export function buildFrameUrl({ site, fragment }: SharedScenario, options: EmbedOptions): string {
  const url = new URL(options.lesson ? 'embed.html' : `embed.html#${fragment}`, site);
  url.search = new URLSearchParams(listNonEmptyEntries(options)).toString().replaceAll('%2C', ',');
  return url.href;
}

export function formatIframeSnippet(
  shared: SharedScenario,
  options: EmbedOptions,
  { height, hasResizeScript }: FrameSize,
): string {
  const source = escapeAttribute(buildFrameUrl(shared, options));
  const size = `width="100%" height="${height}" frameborder="0"`;
  const iframe = `<iframe title="${escapeText(shared.title)}" ${size} loading="lazy" src="${source}"></iframe>`;
  // The listener comes first, so that it cannot miss the first message.
  return hasResizeScript ? `${RESIZE_SCRIPT}\n${iframe}` : iframe;
}
