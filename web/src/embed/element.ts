import { loadEngine } from '../engine/client.ts';
import type { Embed } from './embed.ts';

/** How far outside the viewport an element starts to load. */
const PRELOAD_MARGIN = '400px';

const sheet = new CSSStyleSheet();
sheet.replaceSync(':host { display: block; } :host([hidden]) { display: none; }');

/**
 * `<keyfall-playground>`. A page loads only this module until an element nears
 * the viewport; until then it shows its children.
 */
export class KeyfallPlayground extends HTMLElement {
  static readonly observedAttributes =
    'preset src link lesson charts knobs panels commands theme lang speed autoplay page'.split(' ');
  /** The URL of the full page, for elements without a `page` attribute. */
  static defaultPage?: string;

  readonly #root = this.attachShadow({ mode: 'open' });
  readonly #intersectionObserver = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#loadEmbed(),
    { rootMargin: PRELOAD_MARGIN },
  );
  #embed?: Embed;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.append(document.createElement('slot'));
  }

  connectedCallback(): void {
    if (this.#embed) return;
    this.dataset.state = 'loading';
    this.#intersectionObserver.observe(this);
  }

  disconnectedCallback(): void {
    // A framework that reorders its children removes and reinserts them synchronously.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#intersectionObserver.disconnect();
      this.#embed?.dispose();
      this.#embed = undefined;
    });
  }

  attributeChangedCallback(name: string, oldValue: string | null, newValue: string | null): void {
    if (oldValue !== newValue) this.#embed?.queueAttributeChange(name);
  }

  async #loadEmbed(): Promise<void> {
    this.#intersectionObserver.disconnect();
    // Download the wasm in parallel with embed.ts. The embed reports a failure on its own first engine call.
    loadEngine().catch(() => {});
    try {
      const { Embed } = await import('./embed.ts');
      if (!this.isConnected) return;
      this.#embed ??= new Embed(this, this.#root, () => this.getAttribute('page') ?? KeyfallPlayground.defaultPage);
    } catch (error) {
      this.dataset.state = 'error';
      reportError(error);
    }
  }
}

// A page may load the script twice, from two URLs.
if (!customElements.get('keyfall-playground')) customElements.define('keyfall-playground', KeyfallPlayground);
