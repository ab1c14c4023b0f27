// The script that a page loads from a copy of the site, so the full page is next to it.

import { KeyfallPlayground } from './embed/element.ts';

export * from './api.ts';

KeyfallPlayground.defaultPage = new URL('index.html', import.meta.url).href;
