import type { Message } from '../engine/message.ts';
import { DEFAULT_CHARTS, getDefaultAutoplay, splitList } from '../share/embed-options.ts';
import type { Source } from '../state/scenario.ts';
import { Store } from '../state/store.ts';
import {
  readAutoplay,
  readCharts,
  readChoice,
  readCommands,
  readLanguage,
  readPanels,
  readSource,
  readSpeed,
  sourceAttributes,
  usesEmptyServer,
} from './attributes.ts';
import { EmbedCard } from './card.ts';
import { ThemeDetector } from './theme-detector.ts';

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** Runs one `<keyfall-playground>`: applies its attributes to a store, which plays only while the element is visible. */
export class Embed {
  private store = new Store();
  private readonly card = new EmbedCard();
  private readonly fallback: HTMLSlotElement;
  private readonly abortController = new AbortController();
  private readonly themeDetector = new ThemeDetector(
    () => this.queueAttributeChange('theme'),
    this.abortController.signal,
  );
  private readonly intersectionObserver = new IntersectionObserver((entries) => {
    this.isVisible = entries.at(-1)?.isIntersecting ?? false;
    this.syncPlaybackWithVisibility();
  });

  private isVisible = false;
  /** The playback state to restore when the element becomes visible. */
  private suspendedPlayback?: { seekTarget?: number; shouldPlay: boolean };
  private isEmptyServer = false;
  /** The attributes that have changed since the last update that succeeded. */
  private readonly pendingAttributes = new Set<string>();
  private isUpdateQueued = false;
  private revision = 0;
  /** The error of the last update that failed. Its notice is cleared when the attribute is corrected. */
  private attributeError?: Message;
  private readonly element: HTMLElement;
  private readonly getPageUrl: () => string | undefined;

  constructor(element: HTMLElement, root: ShadowRoot, getPageUrl: () => string | undefined) {
    this.element = element;
    this.getPageUrl = getPageUrl;
    this.fallback = root.querySelector('slot') as HTMLSlotElement;
    this.card.hidden = true;
    root.append(this.themeDetector.probe, this.card);
    this.intersectionObserver.observe(element);
    void this.loadScenario();
  }

  /** Batches attribute changes, and applies them in one microtask. */
  queueAttributeChange(name: string): void {
    if (!this.isUpdateQueued) queueMicrotask(() => this.applyChanges());
    this.isUpdateQueued = true;
    this.pendingAttributes.add(name);
  }

  dispose(): void {
    this.abortController.abort();
    this.intersectionObserver.disconnect();
    this.store.player.dispose();
    this.card.remove();
    this.themeDetector.probe.remove();
    this.fallback.hidden = false;
  }

  private async applyChanges(): Promise<void> {
    const { element, store, pendingAttributes } = this;
    this.isUpdateQueued = false;
    const { signal } = this.abortController;
    if (signal.aborted) return;
    const revision = ++this.revision;
    const needsReload =
      ['loading', 'error'].includes(store.player.state) ||
      sourceAttributes.some((name) => pendingAttributes.has(name)) ||
      (pendingAttributes.has('commands') && usesEmptyServer(element) !== this.isEmptyServer);
    if (needsReload) return this.loadScenario();
    const isCurrent = () => revision === this.revision && !this.isUpdateQueued && !signal.aborted;
    try {
      await this.applyDisplayAttributes(isCurrent);
      if (!isCurrent()) return;
      if (pendingAttributes.has('speed')) store.player.setSpeed(readSpeed(element) ?? store.player.speed);
      if (pendingAttributes.has('charts')) {
        const charts = await readCharts(element, store);
        if (isCurrent()) this.showCharts(charts);
      }
      if (!isCurrent()) return;
      pendingAttributes.clear();
      if (store.notices.current?.content === this.attributeError) store.notices.clear();
    } catch (error) {
      if (!isCurrent()) return;
      this.attributeError = error as Message;
      store.notices.showError(this.attributeError);
    }
  }

  /** Each scenario gets a new store, so that an unfinished earlier load leaves no state behind. */
  private async loadScenario(): Promise<void> {
    const { element, card } = this;
    this.store.player.dispose();
    const store = new Store();
    this.store = store;
    this.suspendedPlayback = undefined;
    this.pendingAttributes.clear();
    this.isEmptyServer = usesEmptyServer(element);
    card.store = store;
    const isCurrent = () => this.store === store && !this.abortController.signal.aborted;
    store.addEventListener('change', () => isCurrent() && this.reflectState());
    this.reflectState();
    try {
      await this.applyDisplayAttributes(isCurrent);
      const source = await readSource(element, store);
      if (!isCurrent() || !(await this.startScenario(store, source, isCurrent))) store.player.dispose();
    } catch (error) {
      store.player.fail(error as Message);
    }
  }

  /** Discards the reader's commands and edits. It keeps the store, so that the card keeps its size and the focus. */
  private async resetScenario(store: Store, source: Source, isCurrent: () => boolean): Promise<void> {
    try {
      if (await this.startScenario(store, source, isCurrent)) this.card.resetCount++;
    } catch (error) {
      store.notices.showError(error as Message);
    }
  }

  /** Loads `source` with the attributes that set its view and playback. Returns false if it was not loaded. */
  private async startScenario(store: Store, source: Source, isCurrent: () => boolean): Promise<boolean> {
    const { element, card } = this;
    const { player } = store;
    const [speed, autoplay] = [readSpeed(element), readAutoplay(element)];
    const charts = await readCharts(element, store);
    if (!isCurrent() || !(await store.editor.load(source, { autoplay: false })) || !isCurrent()) return false;

    card.onReset = () => this.resetScenario(store, source, isCurrent);
    card.scenarioCharts = store.view.options.charts;
    card.hasLesson = !!element.getAttribute('lesson');
    this.showCharts(charts);
    player.setSpeed(speed ?? player.speed);
    const defaultAutoplay = getDefaultAutoplay(store.current.scenario, card.panelIds.includes('console'));
    // A lesson starts when its question is answered.
    // A scenario with a saved time opens paused there. With prefers-reduced-motion, seek to the end instead of playing.
    const shouldPlay = (autoplay ?? defaultAutoplay) && !card.hasLesson && !player.playhead;
    const shouldSkipToEnd = shouldPlay && reducedMotion.matches;
    this.suspendedPlayback = {
      seekTarget: shouldSkipToEnd ? player.duration : player.playhead,
      shouldPlay: shouldPlay && !shouldSkipToEnd,
    };
    player.pause();
    this.syncPlaybackWithVisibility();
    return true;
  }

  private async applyDisplayAttributes(isCurrent: () => boolean): Promise<void> {
    const { element, card, store, themeDetector } = this;
    card.controlNames = splitList(element.getAttribute('knobs'));
    card.commands = readCommands(element);
    card.pageUrl = this.getPageUrl();
    await store.appearance.setLanguage(readLanguage(element));
    const theme = readChoice(element, 'theme', ['light', 'dark', 'auto']) ?? themeDetector.pageTheme;
    store.appearance.setTheme(theme === 'auto' ? themeDetector.systemTheme : theme);
    if (!isCurrent()) return;
    const panelIds = await readPanels(element, store);
    if (panelIds.length) await import('./panels.ts');
    if (isCurrent()) card.panelIds = panelIds;
  }

  /** An empty `chartIds` hides the charts. Without it, the scenario's own charts are shown. */
  private showCharts(chartIds?: string[]): void {
    this.card.hasCharts = chartIds?.length !== 0;
    this.store.view.update({ charts: chartIds?.length ? chartIds : (this.card.scenarioCharts ?? DEFAULT_CHARTS) });
  }

  private syncPlaybackWithVisibility(): void {
    const { store, suspendedPlayback } = this;
    if (this.isVisible && suspendedPlayback) {
      this.suspendedPlayback = undefined;
      if (suspendedPlayback.seekTarget) store.player.seek(suspendedPlayback.seekTarget);
      if (suspendedPlayback.shouldPlay) store.player.play();
    } else if (!this.isVisible && !suspendedPlayback) {
      this.suspendedPlayback = { seekTarget: store.player.seekTarget, shouldPlay: store.player.state === 'running' };
      store.player.pause();
    }
  }

  /** Updates `data-state`. The fallback content is hidden once charts are available, and stays visible if loading fails. */
  private reflectState(): void {
    const { state } = this.store.player;
    const { catalogue } = this.store.form;
    const isReady = !!catalogue;
    this.card.isReady = isReady;
    this.card.hidden = !isReady && state !== 'error';
    this.fallback.hidden = isReady;
    const displayedState = this.card.hidden ? 'loading' : state;
    if (this.element.dataset.state !== displayedState) this.element.dataset.state = displayedState;
  }
}
