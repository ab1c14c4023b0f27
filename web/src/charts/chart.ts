import { css, html, nothing, type PropertyValues } from 'lit';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import { Canvas } from './canvas.ts';
import { describeEmpty, describePlot, describePoint } from './descriptions.ts';
import { formatValue } from './format.ts';
import { type Line, omitLines, type Plot } from './plot.ts';

const OFFSCREEN_DRAW_DELAY_MS = 300;
const MAX_LABEL_LENGTH = 28;

/**
 * Draws a `plot`, with a legend that shows values. Its height is `--height`, or what a grid
 * gives it. In a `group` it dispatches "zoom" ([from, to]), "reset-zoom" and "pick" (x).
 */
export class Chart extends StoreElement {
  static override properties = {
    plot: { attribute: false },
    group: { attribute: false },
    hoveredIndex: { state: true },
    hiddenLabels: { state: true },
    size: { state: true },
    isVisible: { state: true },
  };

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; min-width: 0; }
      figure { display: flex; flex-direction: column; min-width: 0; }
      figcaption { display: flex; flex-wrap: wrap; align-items: baseline; gap: 1px 14px; padding: 0 8px 4px 0; }
      .title { display: flex; gap: 8px; align-items: baseline; margin-right: auto; font-weight: 600; }
      .hover-label { color: var(--muted); font-size: 12px; font-weight: 400; }
      dl { display: flex; flex: 1 1 100%; flex-wrap: wrap; gap: 1px 8px; font-size: 12px; }
      dl div, dt { display: flex; align-items: center; gap: 5px; min-width: 0; }
      dt { color: var(--muted); overflow-wrap: anywhere; }
      dl.columns { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(var(--label-length) * 5.4px + 74px, 100%), 1fr)); font-size: 11px; }
      dt button, dt button:enabled:hover { flex: 0 1 auto; gap: 5px; min-height: 0; padding: 0; border: 0; border-radius: 2px; background: none;
        font-weight: 400; text-align: start; white-space: normal; }
      dt button:hover { color: var(--ink); }
      dt button[aria-pressed="false"] { text-decoration: line-through; }
      dt button[aria-pressed="false"] .swatch { opacity: 0.25; }
      dd { min-width: 4.5em; font-weight: 500; white-space: nowrap; }
      .container { position: relative; flex: 1 0 var(--height, 160px); contain: strict; }
      .container::after { content: attr(data-empty); position: absolute; top: calc(50% - 16px); left: calc(50% + 17px); padding: 0 8px;
        transform: translateX(-50%); background: var(--surface); color: var(--muted); font-size: 12px; white-space: nowrap; pointer-events: none; }
      .container[data-empty=""]::after { content: none; }
      .uplot, .u-under, .u-over, .u-axis, .u-select, .u-cursor-x, .future { position: absolute; }
      .u-wrap { position: relative; user-select: none; }
      canvas { position: relative; display: block; width: 100%; height: 100%; }
      .u-over { overflow: hidden; cursor: crosshair; }
      .u-select { background: color-mix(in srgb, var(--ink) 12%, transparent); pointer-events: none; }
      .u-cursor-x { top: 0; left: 0; height: 100%; border-right: 1px solid var(--muted); pointer-events: none; }
      .u-off { display: none; }
      .future { inset: 0; border-left: 1px solid var(--ink); pointer-events: none; will-change: transform;
        background: color-mix(in srgb, var(--surface) 62%, transparent); }
    `,
  ];

  declare plot: Plot;
  declare group?: string;
  declare private hoveredIndex?: number;
  /** The labels of the lines that the user has hidden. */
  declare private hiddenLabels: string[];
  declare private size?: { width: number; height: number };
  declare private isVisible: boolean;

  private canvas?: Canvas;
  private drawTimer?: ReturnType<typeof setTimeout>;
  private drawnInputs?: unknown[];
  private readonly futureOverlay = Object.assign(document.createElement('div'), { className: 'future', hidden: true });
  private readonly resizeObserver = new ResizeObserver(([entry]) => {
    this.size = { width: Math.floor(entry.contentRect.width), height: Math.floor(entry.contentRect.height) };
  });
  private readonly intersectionObserver = new IntersectionObserver((entries) => {
    this.isVisible = entries.at(-1)?.isIntersecting ?? false;
  });

  constructor() {
    super();
    this.hiddenLabels = [];
  }

  /** Marks `x` and dims the area after it, without redrawing the canvas. */
  set playhead(x: number | undefined) {
    const [from, to] = this.plot?.range ?? [0, 0];
    this.futureOverlay.hidden = x === undefined || x >= to;
    if (x !== undefined)
      this.futureOverlay.style.transform = `translateX(${Math.max(0, (x - from) / (to - from)) * 100}%)`;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    void this.updateComplete.then(() => {
      this.resizeObserver.observe(this.container);
      this.intersectionObserver.observe(this);
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizeObserver.disconnect();
    this.intersectionObserver.disconnect();
    this.canvas?.destroy();
    this.drawnInputs = undefined;
  }

  protected override shouldUpdate(changed: PropertyValues): boolean {
    // Off screen, only the ARIA label matters, so plot updates are skipped until playback pauses.
    return !this.hasUpdated || this.isVisible || !this.store.player.isMoving || !changed.has('plot');
  }

  protected override render() {
    const { plot, hoveredIndex, store } = this;
    const t = this.t.bind(this);
    const hasManyLines = plot.lines.filter((line) => line.style !== 'area').length > 4;
    const labelLength = Math.min(Math.max(...plot.lines.map(({ label }) => label.length)), MAX_LABEL_LENGTH);
    // During playback the ARIA label is only the title; the legend provides the values.
    const ariaLabel = this.group && store.player.isMoving ? plot.title : describePlot(plot, t);
    return html`
      <figure>
        <figcaption>
          <span class="title">
            ${plot.title}${plot.note ? html`<span class="badge">${plot.note}</span>` : nothing}
            ${hoveredIndex === undefined ? nothing : html`<span class="hover-label">${describePoint(plot, hoveredIndex, t)}</span>`}
          </span>
          <dl class=${hasManyLines ? 'columns' : ''} .style=${`--label-length: ${labelLength}`} @pointerleave=${() => this.canvas?.highlightLine()}>
            ${plot.lines.map((line) => this.renderLegendEntry(line))}
          </dl>
        </figcaption>
        <div class="container" role="img" aria-label=${ariaLabel} data-empty=${describeEmpty(plot, t)}></div>
      </figure>
    `;
  }

  private renderLegendEntry({ label, style, color, current, values }: Line) {
    const value = this.hoveredIndex === undefined ? current : values[this.hoveredIndex];
    const isShown = !this.hiddenLabels.includes(label);
    const toggleLine = () => {
      this.hiddenLabels = isShown
        ? [...this.hiddenLabels, label]
        : this.hiddenLabels.filter((other) => other !== label);
    };
    const name = html`<span class="swatch ${style}" .style=${`--color: ${color}`}></span>${label}`;
    return html`<div @pointerenter=${() => this.canvas?.highlightLine(style === 'area' ? undefined : label)}>
      <dt>${this.plot.lines.length > 1 || !isShown ? html`<button aria-pressed=${isShown} title=${this.t('plot.toggleLine', 'Hide or show')} @click=${toggleLine}>${name}</button>` : name}</dt>
      <dd>${value === undefined ? '' : formatValue(value, this.plot.unit)}</dd>
    </div>`;
  }

  protected override updated(): void {
    clearTimeout(this.drawTimer);
    // Off screen, drawing is debounced until playback pauses, and runs in a separate task.
    if (this.isVisible) this.draw();
    else if (!this.store.player.isMoving) this.drawTimer = setTimeout(() => this.draw(), OFFSCREEN_DRAW_DELAY_MS);
  }

  private draw(): void {
    const inputs = [this.plot, this.hiddenLabels, this.size, this.store.appearance.theme];
    if (!this.isConnected || !this.size?.width || inputs.every((input, i) => input === this.drawnInputs?.[i])) return;
    this.drawnInputs = inputs;
    this.canvas ??= new Canvas(this.container, {
      onHover: (index) => {
        this.hoveredIndex = index;
      },
      onZoom: (from, to) => this.dispatchEvent(new CustomEvent('zoom', { detail: [from, to] })),
      onPick: (x) => this.dispatchEvent(new CustomEvent('pick', { detail: x })),
      onDoubleClick: () => this.dispatchEvent(new Event('reset-zoom')),
    });
    this.canvas.draw(omitLines(this.plot, this.hiddenLabels), this.store.appearance.colors, this.size, this.group);
    if (this.futureOverlay.parentNode !== this.canvas.area) this.canvas.area?.prepend(this.futureOverlay);
  }

  private get container(): HTMLElement {
    return this.renderRoot.querySelector('.container') as HTMLElement;
  }
}

customElements.define('kf-chart', Chart);
