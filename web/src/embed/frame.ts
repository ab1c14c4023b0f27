// The iframe view: one element, with its scenario in the fragment and its other attributes in the query.

import { KeyfallPlayground } from './element.ts';
import { fitToFrame } from './frame-size.ts';

// Not `src` or `page`: the author of the URL must not control what this origin fetches or links to.
const allowedQueryAttributes = 'preset lesson charts knobs panels commands theme lang speed autoplay'.split(' ');

const element = new KeyfallPlayground();
element.setAttribute('page', './');
element.setAttribute('lang', '');
for (const [name, value] of new URLSearchParams(location.search)) {
  if (allowedQueryAttributes.includes(name)) element.setAttribute(name, value);
}

const syncLinkAttribute = () => element.setAttribute('link', location.hash.slice(1));
addEventListener('hashchange', syncLinkAttribute);
syncLinkAttribute();
document.querySelector('main')?.append(element);
fitToFrame(element);
