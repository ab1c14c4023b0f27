import { css, html } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import { CONSOLE_LOG_HEIGHT_PX } from './embed-options.ts';
import type { FrameHeightMessage } from './frame-message.ts';
import { buildFrameUrl, type EmbedOptions, type FrameSize, hasConsole, type SharedScenario } from './snippets.ts';

/** The width of the text column on a 320 px screen. */
const MIN_FRAME_WIDTH_PX = 288;
/** Room for the taller controls of a touch screen, and for legend entries that appear during a run. */
const HEIGHT_MARGIN_RATIO = 0.12;

/**
 * Previews the iframe view, and dispatches "size-change" with the FrameSize for its snippet.
 * The height fits the content at the preview's width and, with smaller charts, on the narrowest screen.
 */
class FramePreview extends StoreElement {
  static override properties = {
    shared: { attribute: false },
    options: { attribute: false },
    size: { attribute: false },
  };

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
      label { display: flex; align-items: center; gap: 6px; }
      iframe { width: 100%; border: 0; }
      .probe { position: fixed; top: 0; left: 0; visibility: hidden; }
    `,
  ];

  declare shared: SharedScenario;
  declare options: EmbedOptions;
  declare size: FrameSize;

  /** Holds a second, invisible copy of the view, which measures it at MIN_FRAME_WIDTH_PX. */
  private readonly probe = Object.assign(document.createElement('div'), { className: 'probe' });
  private readonly probeRoot = this.probe.attachShadow({ mode: 'closed' });
  private probeFrame?: HTMLIFrameElement;
  private previewHeight = 0;
  private narrowHeight = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('message', this.handleMessage);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener('message', this.handleMessage);
  }

  protected override render() {
    const { size } = this;
    const url = buildFrameUrl(this.shared, this.options);
    // Create an iframe per URL, because changing `src` adds a history entry.
    return html`<label>
        <input type="checkbox" .checked=${size.hasResizeScript} @change=${() => this.changeSize({ hasResizeScript: !size.hasResizeScript })}>
        ${this.t('share.resizeScript', 'Add a line of script that resizes the iframe to its content')}
      </label>
      ${keyed(url, html`<iframe title=${this.t('share.preview', 'Preview')} src=${url} height=${size.height}></iframe>`)}
      ${this.probe}`;
  }

  protected override updated(): void {
    const src = buildFrameUrl(this.shared, { ...this.options, autoplay: 'false' });
    if (src === this.probeFrame?.src) return;
    this.probeFrame = Object.assign(document.createElement('iframe'), { src, width: MIN_FRAME_WIDTH_PX });
    this.probeRoot.replaceChildren(this.probeFrame);
  }

  private readonly handleMessage = ({ data, source }: MessageEvent<FrameHeightMessage>): void => {
    if (data?.type !== 'keyfall:height') return;
    if (source === this.renderRoot.querySelector('iframe')?.contentWindow) this.previewHeight = data.height;
    if (source === this.probeFrame?.contentWindow) {
      const logHeight = hasConsole(this.options) ? CONSOLE_LOG_HEIGHT_PX : 0;
      this.narrowHeight = Math.ceil(data.minHeight * (1 + HEIGHT_MARGIN_RATIO)) + logHeight;
    }
    this.changeSize({ height: Math.max(this.previewHeight, this.narrowHeight) || this.size.height });
  };

  private changeSize(change: Partial<FrameSize>): void {
    this.dispatchEvent(new CustomEvent('size-change', { detail: { ...this.size, ...change } }));
  }
}

customElements.define('kf-frame-preview', FramePreview);
