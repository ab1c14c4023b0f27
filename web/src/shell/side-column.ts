import type { ReactiveController, ReactiveElement } from 'lit';
import type { Store } from '../state/store.ts';

type Host = ReactiveElement & { store: Store };

/** Equals the breakpoint in layout.ts below which the side column is a bottom sheet. */
const phoneQuery = matchMedia('(max-width: 719px)');

function getFocusedElement(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** The state of the side column, and the focus and scroll changes when its panel opens or closes. */
export class SideColumn implements ReactiveController {
  /** Has an effect only where the column is a bottom sheet. */
  isExpanded = false;

  readonly #host: Host;
  #panelId?: string;
  #lessonId?: string;
  #opener?: Element | null;

  constructor(host: Host) {
    this.#host = host;
    host.addController(this);
  }

  toggle(): void {
    this.isExpanded = !this.isExpanded;
    this.#host.requestUpdate();
    if (this.isExpanded) requestAnimationFrame(() => this.#scrollAboveSheet('kf-charts'));
  }

  hostUpdate(): void {
    const { store } = this.#host;
    const panelId = store.panels.sidePanel?.id;
    const lessonId = panelId === 'lessons' ? store.editor.lessonId : undefined;
    const previousId = this.#panelId;
    if (panelId === previousId && lessonId === this.#lessonId) return;
    if (panelId && panelId !== previousId) this.#opener = getFocusedElement();
    this.#panelId = panelId;
    this.#lessonId = lessonId;
    this.isExpanded = !!panelId;
    // The child components, whose heights determine the scroll position, have rendered by the next frame.
    requestAnimationFrame(() => {
      if (lessonId || panelId !== previousId) this.#query('.side')?.scrollTo(0, 0);
      if (panelId === 'compare') this.#scrollAboveSheet('kf-differences:not([hidden]), kf-charts');
      else if (panelId) this.#scrollAboveSheet('kf-charts');
      else this.#restoreFocus(previousId);
    });
  }

  /** Scrolls the page to the element, unless the user has scrolled past its top outside a lesson. */
  #scrollAboveSheet(selector: string): void {
    const element = phoneQuery.matches && this.#query(selector);
    if (element && (this.#lessonId || element.getBoundingClientRect().top > 0)) element.scrollIntoView();
  }

  /** A panel that a link opened has no opener, so its button in the header receives the focus. */
  #restoreFocus(panelId?: string): void {
    const opener = this.#opener;
    const target =
      opener instanceof HTMLElement && opener !== document.body && opener.checkVisibility()
        ? opener
        : this.#query('kf-header')?.shadowRoot?.querySelector<HTMLElement>(`[data-panel="${panelId}"]`);
    target?.focus({ preventScroll: true });
    if (target?.matches(':focus-visible')) target.scrollIntoView({ block: 'nearest' });
  }

  #query(selector: string): Element | null {
    return this.#host.renderRoot.querySelector(selector);
  }
}
