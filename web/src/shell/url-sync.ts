import type { Store } from '../state/store.ts';

// Browsers throttle history.replaceState if it is called on every step of a slider.
const DEBOUNCE_MS = 150;

const autoplay = !matchMedia('(prefers-reduced-motion: reduce)').matches;

/** Loads the scenario in the URL fragment, then updates the fragment whenever the scenario or view changes. */
export function syncUrl(store: Store): void {
  let debounceTimer: ReturnType<typeof setTimeout>;
  let lastInputs: unknown[] = [];

  async function writeFragment(): Promise<void> {
    const { scenario } = store.current;
    const { speed, state, playhead } = store.player;
    const runs = store.runs.list;
    const view = store.view.options;
    const inputs = [scenario, view, speed, state === 'running' || playhead];
    if (!runs.length || inputs.every((input, i) => input === lastInputs[i])) return;
    // An engine failure is reported by the store. The URL then keeps the last scenario.
    const serialized = await store.editor.serialize().catch(() => undefined);
    if (!serialized) return;
    lastInputs = inputs;
    history.replaceState(null, '', `#${serialized.fragment}`);
  }

  async function loadFragment(): Promise<void> {
    clearTimeout(debounceTimer);
    lastInputs = [];
    const link = location.hash.slice(1);
    if (link && (await store.editor.load({ link }, { autoplay }))) {
      if (!store.view.options.lesson) return;
      // A lesson's run starts when its question is answered.
      store.player.rerun(store.player.playhead, 'paused');
      store.panels.openSidePanel('lessons');
      return;
    }
    if (store.runs.list.length) return;
    const notice = store.notices.current;
    await store.editor.load({ preset: '' }, { autoplay });
    // The default scenario opens in mid-run, or at its end with prefers-reduced-motion.
    store.player.seek(autoplay ? store.player.duration * 0.4 : store.player.duration);
    if (notice?.isError) store.notices.showError(notice.content);
  }

  addEventListener('hashchange', loadFragment);
  store.addEventListener('change', () => {
    clearTimeout(debounceTimer);
    debounceTimer = setTimeout(writeFragment, DEBOUNCE_MS);
  });
  void loadFragment();
}
