// What `import 'keyfall'` gives a bundler: the element, with no site beside it.

import './embed/element.ts';

export * from './api.ts';
