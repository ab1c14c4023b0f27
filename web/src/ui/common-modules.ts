// Small modules that the page and every embed need for their first render. esbuild makes one chunk for each distinct
// set of importers, and tiny chunks compress poorly. Importing them all from StoreElement puts them in Lit's chunk.

import 'lit/directives/guard.js';
import 'lit/directives/live.js';
import 'lit/directives/repeat.js';
import '../state/speeds.ts';
import './base-styles.ts';
import './icons.ts';
import './lazy.ts';
import './tokens.ts';
