import type { Translate } from '../i18n/translator.ts';
import { speeds } from '../state/speeds.ts';
import type { Store } from '../state/store.ts';

interface Shortcut {
  /** KeyboardEvent.key values, prefixed with "Ctrl+" if Ctrl or ⌘ is pressed. */
  keys: string[];
  label(t: Translate): string;
  /** `index` is the index in `keys` of the pressed key. */
  run(store: Store, index: number): void;
  /** If it returns false, the key keeps its default action. */
  isEnabled?(store: Store): boolean;
}

function changeSpeed(store: Store, offset: number): void {
  const index = speeds.includes(store.player.speed) ? speeds.indexOf(store.player.speed) : speeds.indexOf(1);
  store.player.setSpeed(speeds[index + offset] ?? store.player.speed);
}

export const shortcuts: Shortcut[] = [
  { keys: [' '], label: (t) => t('shortcut.togglePlayback', 'Play or pause'), run: (store) => store.player.toggle() },
  {
    keys: ['.'],
    label: (t) => t('shortcut.stepCycle', 'Step one active expire cycle'),
    run: (store) => store.player.stepCycle(),
  },
  { keys: ['r'], label: (t) => t('playback.restart', 'Restart'), run: (store) => store.player.restart() },
  {
    keys: ['e'],
    label: (t) => t('playback.runToEnd', 'Run to the end'),
    run: (store) => store.player.seek(store.player.duration),
  },
  {
    keys: ['ArrowLeft', 'ArrowRight'],
    label: (t) => t('shortcut.seek', 'Seek backward or forward'),
    run: (store, index) =>
      store.player.seek(Math.round(store.player.playhead + ((index ? 1 : -1) * store.player.duration) / 50)),
  },
  {
    keys: ['[', ']'],
    label: (t) => t('shortcut.speed', 'Slower or faster'),
    run: (store, index) => changeSpeed(store, index ? 1 : -1),
  },
  {
    keys: ['-', '+'],
    label: (t) => t('shortcut.zoom', 'Zoom out or in'),
    run: (store, index) => store.view.zoom(index ? 0.5 : 2),
  },
  {
    keys: ['t'],
    label: (t) => t('view.ratesOrTotals', 'Rates or totals'),
    run: (store) => store.view.update({ totals: !store.view.options.totals }),
  },
  {
    keys: ['/'],
    label: (t) => t('shortcut.console', 'Focus the console'),
    run: (store) => store.dispatchEvent(new Event('console')),
  },
  {
    keys: ['Ctrl+z', 'Ctrl+Z'],
    label: (t) => t('shortcut.undoRedo', 'Undo or redo'),
    run: (store, index) => (index ? store.editor.redo() : store.editor.undo()),
  },
  {
    keys: ['Escape'],
    label: (t) => t('shortcut.closePanel', 'Close the panel or dialog'),
    run: (store) => store.panels.close(),
    isEnabled: (store) => !!store.panels.sidePanel,
  },
  {
    keys: ['?'],
    label: (t) => t('shortcut.title', 'Keyboard shortcuts'),
    run: (store) => store.panels.openDialog('shortcuts'),
  },
];

/** Returns true if the focused element handles the key itself. */
function isHandledByTarget(event: KeyboardEvent): boolean {
  const fullPath = event.composedPath();
  const path = fullPath
    .slice(0, fullPath.indexOf(event.currentTarget as EventTarget))
    .filter((node) => node instanceof Element);
  const [target] = path;
  if (event.defaultPrevented || path.some((node) => node.matches('dialog'))) return true;
  if (event.key === 'Escape') return event.isComposing || path.some((node) => node.matches('kf-console, [popover]'));
  if (target?.matches('textarea, input:not([type=range], [type=checkbox], [type=radio])')) return true;
  if (event.ctrlKey || event.metaKey) return false;
  if (target?.matches('select')) return true;
  const isControlKey = event.key === ' ' || event.key.startsWith('Arrow');
  return (
    isControlKey &&
    !!target?.matches(event.key === ' ' ? 'button, summary, [type=checkbox], [type=radio]' : 'input, [tabindex]')
  );
}

export function bindShortcuts(store: Store, target: GlobalEventHandlers): void {
  target.addEventListener('keydown', (event) => {
    if (event.altKey || isHandledByTarget(event)) return;
    const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    const key = event.ctrlKey || event.metaKey ? `Ctrl+${letter}` : event.key.replace('=', '+');
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut || shortcut.isEnabled?.(store) === false) return;
    event.preventDefault();
    shortcut.run(store, shortcut.keys.indexOf(key));
  });
}
