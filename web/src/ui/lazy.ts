import { noChange } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';
import type { Store } from '../state/store.ts';
import type { LazyElement } from './panel.ts';

/** Shows the error for a failed dynamic import. */
export function reportLoadFailure(store: Store): undefined {
  store.notices.showError(
    store.appearance.translator.t('app.loadFailed', 'Part of the page could not be loaded. Reload to try again.'),
  );
}

class Lazy extends AsyncDirective {
  private tag?: string;
  private properties?: object;

  render({ tag, load }: LazyElement, store: Store, properties?: object) {
    if (tag === this.tag && properties === this.properties) return noChange;
    this.tag = tag;
    this.properties = properties;
    load().then(
      () => {
        if (this.tag === tag) this.setValue(Object.assign(document.createElement(tag), { store }, properties));
      },
      () => reportLoadFailure(store),
    );
    return undefined;
  }
}

/** Renders a custom element, with `store` and `properties` assigned, after its module has loaded. */
export const lazy = directive(Lazy);
