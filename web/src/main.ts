import { isStandalone } from './export/standalone.ts';
import { createPanels } from './shell/panels.ts';
import { syncPreferences } from './shell/preferences.ts';
import { bindShortcuts } from './shell/shortcuts.ts';
import { syncUrl } from './shell/url-sync.ts';
import { Store } from './state/store.ts';

const store = new Store();
syncUrl(store);
bindShortcuts(store, window);
store.addEventListener('change', () => {
  const title = [store.scenarioText.title, 'Keyfall'].filter(Boolean).join(' · ');
  if (document.title !== title) document.title = title;
});
// The wasm download has started, so the engine compiles while the components load.
const [{ App }] = await Promise.all([import('./shell/app.ts'), syncPreferences(store)]);
const panels = createPanels(() => import('./embed/element.ts'));
document.body.append(Object.assign(new App(), { store, panels, hasArticle: !isStandalone }));
