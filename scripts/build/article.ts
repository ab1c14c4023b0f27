import { readFileSync } from 'node:fs';
import { type ArticleEmbed, embeds, type Language } from '../../web/article/embeds.ts';

const editions = {
  en: {
    name: 'article.html',
    tag: 'en',
    languageName: 'English',
    playgroundUrl: './',
    playground: 'Open the playground',
    snippet: 'Embed this in your page',
    copy: 'Copy',
    copied: 'Copied.',
    copyDenied: 'The text is selected: press Ctrl+C or ⌘C.',
    privateUrl:
      'This script URL works only on your machine or network. For a public page, use a hosted copy of Keyfall.',
    fallback: 'This interactive simulation needs JavaScript.',
  },
  zh: {
    name: 'article.zh.html',
    tag: 'zh-Hans',
    languageName: '中文',
    playgroundUrl: './?lang=zh',
    playground: '打开演练场',
    snippet: '嵌入到你的页面',
    copy: '复制',
    copied: '已复制。',
    copyDenied: '文本已选中，请按 Ctrl+C 或 ⌘C。',
    privateUrl: '这个脚本地址只在本机或你的内网有效。用于公开页面时，请使用已托管的 Keyfall。',
    fallback: '这个交互式模拟需要 JavaScript。',
  },
};

const EMBED_PLACEHOLDER = /<!-- embed (\S+) -->/g;

const escapeHtml = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

/** Formats `scenario` with one top-level field per line. */
function formatScenario(scenario: object): string {
  const fields = Object.entries(scenario).map(([name, value]) => `    "${name}": ${JSON.stringify(value)}`);
  return `{\n${fields.join(',\n')}\n  }`;
}

function formatElement({ attributes, commands, title, scenario }: ArticleEmbed, language: Language): string {
  const allAttributes = {
    lang: language,
    ...attributes,
    ...(commands && { commands: `\n    ${commands.join('\n    ')}` }),
  };
  const attributeTexts = Object.entries(allAttributes).map(([name, value]) => `${name}="${escapeHtml(value)}"`);
  const json = scenario && formatScenario({ title: title?.[language], ...scenario });
  return [
    `<keyfall-playground ${attributeTexts.join(' ')}>`,
    ...(json ? [`  <script type="application/json">${json}</script>`] : []),
    `  <noscript>${editions[language].fallback}</noscript>`,
    '</keyfall-playground>',
  ].join('\n');
}

/** Returns the embed `id` and its snippet, which is the same markup after the script tag. */
function renderEmbed(id: string, language: Language): string {
  if (!Object.hasOwn(embeds, id))
    throw new Error(`web/article/${language}.html: unknown embed "${id}"; add it to web/article/embeds.ts`);
  const text = editions[language];
  const element = formatElement(embeds[id], language);
  return `<figure id="embed-${id}">
${element}
<details>
<summary>${text.snippet}</summary>
<pre tabindex="0"><code>&lt;script type="module" src="<span class="script-url">keyfall.js</span>">&lt;/script>
${escapeHtml(element)}</code></pre>
<p class="private-url" hidden>${text.privateUrl}</p>
<p><button data-copied="${text.copied}" data-denied="${text.copyDenied}">${text.copy}</button> <span role="status"></span></p>
</details>
</figure>`;
}

function renderPage(language: Language): string {
  const [text, translation] = [editions[language], editions[language === 'en' ? 'zh' : 'en']];
  const source = readFileSync(`web/article/${language}.html`, 'utf8');
  const [, title] = source.match(/<h1>(.*)<\/h1>/) ?? [];
  return `<!doctype html>
<html lang="${text.tag}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Keyfall</title>
<link rel="icon" href="icon.svg">
<link rel="alternate" hreflang="${translation.tag}" href="${translation.name}">
<link rel="stylesheet" href="src/article/article.css">
<script type="module" src="src/article/article.ts"></script>
<script type="module" src="keyfall.js"></script>
</head>
<body>
<nav>
<a href="${text.playgroundUrl}"><img src="icon.svg" alt="" width="20" height="20">${text.playground}</a>
<a href="${translation.name}" lang="${translation.tag}">${translation.languageName}</a>
</nav>
<main>
${source.replace(EMBED_PLACEHOLDER, (_, id) => renderEmbed(id, language))}</main>
</body>
</html>
`;
}

/** Returns the article's page in each language, with references to its sources under web/, as in web/*.html. */
export const renderArticlePages = () =>
  (['en', 'zh'] as const).map((language) => ({ name: editions[language].name, html: renderPage(language) }));
