import { css, html, nothing, type PropertyValues } from 'lit';
import type { MapFrameResponse } from '../engine/generated/app.ts';
import type { Target, Zoom } from '../engine/generated/inspect.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { countCells, type Frame } from './frame.ts';
import { Grid } from './grid.ts';
import { Highlights } from './highlights.ts';
import { InspectorPanel } from './inspector-panel.ts';
import { legendStyles, renderCellSummary, renderCursorPosition, renderLegend, renderMapSummary } from './map-text.ts';
import { paintMap } from './paint.ts';
import { inspectorStyles, requestKeyHistory } from './shared.ts';

// The maximum ratio of the worker's time that the map uses: while the run is CPU-bound, and otherwise.
const MAX_BUSY_WORKER_RATIO = 0.04;
const MAX_IDLE_WORKER_RATIO = 0.25;

// The minimum delays between frames.
const MIN_POLL_DELAY_MS = 25;
const REDUCED_MOTION_POLL_DELAY_MS = 1000;

const reducedMotionQuery = matchMedia('(prefers-reduced-motion: reduce)');

/** Renders a <select>, or returns undefined if there are fewer than two options. */
function renderSelect(label: string, options: string[], selectedIndex: number, onSelect: (index: number) => void) {
  if (options.length < 2) return undefined;
  const handleChange = (event: Event) => onSelect((event.target as HTMLSelectElement).selectedIndex);
  return html`<select aria-label=${label} @change=${handleChange}>
    ${options.map((text, i) => html`<option .selected=${i === selectedIndex}>${text}</option>`)}
  </select>`;
}

/** One database's keys in active expire scan order. Its selects choose the node of the store's other panels. */
class KeyspaceMap extends InspectorPanel<'inspect.getMapFrame', Frame> {
  static override properties = {
    ...InspectorPanel.properties,
    markedKey: { attribute: false },
    requestedTarget: { state: true },
    zoom: { state: true },
    hoveredCell: { state: true },
    selectedCell: { state: true },
    size: { state: true },
  };

  static override styles = [
    baseStyles,
    inspectorStyles,
    legendStyles,
    css`
      :host { gap: 6px; }
      .bar { min-height: var(--control); }
      .row select { flex: 1 1 90px; width: 0; }
      .surface { height: 260px; margin: 0 -4px; border-radius: 4px; contain: strict; cursor: zoom-in; }
      .surface.single { cursor: pointer; }
      canvas { display: block; width: 100%; height: 100%; }
    `,
  ];

  /** The name of a key to outline. The default is the evicted key of the eviction panel. */
  declare markedKey?: string;
  declare private requestedTarget: Target;
  /** `at` is the position for the 'place' zoom. */
  declare private zoom: { zoom: Zoom; at?: number };
  declare private hoveredCell: number;
  declare private selectedCell: number;
  declare private size?: DOMRectReadOnly;

  protected readonly method = 'inspect.getMapFrame';
  private readonly highlights = new Highlights();
  private readonly canvas = document.createElement('canvas');
  private grid?: Grid;
  /** The lower wall time of the last two frames, so that one garbage collection pause does not stall the map. */
  private frameCostMs = 0;
  private readonly resizeObserver = new ResizeObserver(([entry]) => {
    this.size = entry.contentRect;
  });

  constructor() {
    super();
    this.requestedTarget = { shard: 0, replica: false, db: -1 };
    this.zoom = { zoom: 'whole' };
    this.hoveredCell = -1;
    this.selectedCell = -1;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.resizeObserver.observe(this.canvas);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizeObserver.disconnect();
    this.inspection.selectNode();
  }

  protected createRequest() {
    const { victim, node } = this.inspection;
    return {
      ...this.requestedTarget,
      ...this.zoom,
      cell: this.answer?.stack ? this.activeCell : -1,
      mark: this.markedKey ?? this.keyHistoryQuery?.name ?? (victim?.db === node.target.db ? victim.name : undefined),
      paused: this.store.player.state !== 'running',
    };
  }

  protected override getPollDelay(): number {
    const { achievedSpeed, seekTarget } = this.store.player;
    const { driver } = this.store.current;
    const maxWorkerRatio =
      achievedSpeed === undefined && seekTarget === undefined && !driver
        ? MAX_IDLE_WORKER_RATIO
        : MAX_BUSY_WORKER_RATIO;
    return Math.max(
      reducedMotionQuery.matches ? REDUCED_MOTION_POLL_DELAY_MS : MIN_POLL_DELAY_MS,
      this.frameCostMs / maxWorkerRatio,
    );
  }

  protected override handleResponse(response: MapFrameResponse | undefined, body: Uint8Array<ArrayBuffer>): void {
    const frame = response && { ...response, counts: new Uint32Array(body.buffer) };
    if (frame) {
      this.frameCostMs = Math.min(frame.elapsed, this.answer?.elapsed ?? 0);
      this.highlights.addFrame(frame, {
        isPlaying: this.store.player.state === 'running',
        prefersReducedMotion: reducedMotionQuery.matches,
      });
      if (this.isConnected) this.inspection.selectNode(frame);
      if (this.selectedCell >= countCells(frame)) this.selectedCell = -1;
    }
    this.answer = frame;
  }

  private get activeCell(): number {
    return this.hoveredCell >= 0 ? this.hoveredCell : this.selectedCell;
  }

  protected renderContent() {
    const { store, answer: frame, activeCell } = this;
    const text =
      frame && (activeCell >= 0 ? renderCellSummary(store, frame, activeCell) : renderMapSummary(store, frame));
    return html`
      <div class="bar">
        <h2>${this.t('map.title', 'Keyspace')}</h2>
        ${frame ? renderCursorPosition(store, frame) : nothing}
        ${this.renderZoomButtons()}
      </div>
      ${frame ? this.renderTargetSelects(frame) : nothing}
      <div class="surface ${frame?.stack ? 'single' : ''}" role="application" tabindex="0" aria-describedby="readout"
        aria-label=${this.t('map.keyboardHelp', 'Map of the keyspace. Arrow keys choose a cell, Enter opens it and Escape goes back.')}
        @pointermove=${this.handlePointerMove} @pointerleave=${() => (this.hoveredCell = -1)} @click=${this.handleClick} @keydown=${this.handleKeyDown}>
        ${this.canvas}
      </div>
      ${frame ? renderLegend(store, frame) : nothing}
      <div id="readout" class="readout small ${this.hoveredCell >= 0 ? 'hovered' : ''}" aria-live=${store.player.isMoving || this.hoveredCell >= 0 ? 'off' : 'polite'}>${text}</div>
      ${this.isNested ? nothing : html`<div class="bar">${this.renderNextCycleButton()}</div>`}
    `;
  }

  protected override updated(changed: PropertyValues): void {
    super.updated(changed);
    const { canvas, answer: frame, size, highlights, activeCell } = this;
    const context = canvas.getContext('2d');
    if (!size?.width || !context) return;
    const [width, height] = [size.width, size.height].map((length) => Math.round(length * devicePixelRatio));
    if (!frame || canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.grid = frame && new Grid(frame, width, height, devicePixelRatio);
    if (frame && this.grid)
      paintMap(context, { frame, highlights, grid: this.grid, colors: this.store.appearance.colors, activeCell });
  }

  private renderZoomButtons() {
    const isWhole = this.zoom.zoom === 'whole';
    return html`<div class="segmented" role="group" aria-label=${this.t('map.range', 'Bucket range')}>
      <button aria-pressed=${isWhole} @click=${() => this.zoomTo({ zoom: 'whole' })}>${this.t('map.whole', 'Whole')}</button>
      <button aria-pressed=${!isWhole} title=${this.t('map.closeUpHelp', 'Individual keys, following the cursor')} @click=${() => this.zoomTo({ zoom: 'cursor' })}>
        ${this.t('map.closeUp', 'Close-up')}
      </button>
    </div>`;
  }

  private renderTargetSelects({ target, shards, hasReplica, databases }: Frame) {
    const { store } = this;
    const updateTarget = (change: Partial<Target>) => {
      this.requestedTarget = { ...this.requestedTarget, ...change };
    };
    const showRun = (index: number) => {
      const { isOverlay } = store.view;
      store.view.showRun(index);
      if (isOverlay) store.view.showRun();
    };
    const runs = store.runs.list.map(({ name }) => this.store.scenarioText.formatRunName(name));
    const shardNames = Array.from({ length: shards }, (_, i) => this.t('map.shard', 'Shard {0}', i + 1));
    const roles = hasReplica ? [this.t('map.primary', 'Primary'), this.t('map.replica', 'Replica')] : [];
    const databaseNames = databases.map((db) => this.t('map.database', 'Database {0}', db));
    const selects = [
      renderSelect(this.t('map.selectRun', 'Run to show'), runs, store.runs.selectedIndex, showRun),
      renderSelect(this.t('map.selectShard', 'Shard to show'), shardNames, target.shard, (shard) =>
        updateTarget({ shard }),
      ),
      renderSelect(this.t('map.selectNode', 'Node to show'), roles, Number(target.replica), (i) =>
        updateTarget({ replica: i > 0 }),
      ),
      renderSelect(this.t('map.selectDatabase', 'Database to show'), databaseNames, databases.indexOf(target.db), (i) =>
        updateTarget({ db: databases[i] }),
      ),
    ];
    return selects.some(Boolean) ? html`<div class="row">${selects}</div>` : nothing;
  }

  private zoomTo(zoom: KeyspaceMap['zoom']): void {
    this.zoom = zoom;
    this.selectedCell = -1;
    this.hoveredCell = -1;
  }

  private hitTest({ offsetX, offsetY }: MouseEvent) {
    return this.grid?.hitTest(offsetX * devicePixelRatio, offsetY * devicePixelRatio);
  }

  private handlePointerMove(event: PointerEvent): void {
    if (event.pointerType !== 'touch') this.hoveredCell = this.hitTest(event)?.cell ?? -1;
  }

  private handleClick(event: MouseEvent): void {
    const hit = this.hitTest(event);
    if (hit) void this.openCell(hit.cell, hit.level);
  }

  /** Zooms in on an aggregated cell, or requests the history of the key at `level`. */
  private async openCell(cell: number, level: number): Promise<void> {
    const frame = this.answer;
    if (!frame) return;
    const createZoomAt = (centerCell: number) => ({
      zoom: 'place' as const,
      at: (frame.first + centerCell * frame.span) / frame.buckets,
    });
    if (!frame.stack) return this.zoomTo(createZoomAt(cell + 0.5));
    if (this.zoom.zoom === 'cursor') this.zoom = createZoomAt(countCells(frame) / 2);
    this.selectedCell = cell;
    this.hoveredCell = -1;
    await this.refresh();
    const cellKeys = this.answer?.residents ?? [];
    const key = cellKeys[level] ?? cellKeys.at(-1);
    if (key) requestKeyHistory(this, { name: key.name });
  }

  private handleKeyDown(event: KeyboardEvent): void {
    const { grid, selectedCell } = this;
    if (!grid || event.altKey || event.ctrlKey || event.metaKey) return;
    const { cells, columns } = grid;
    const cellOffsets: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
    const start = Math.min(Math.max(Math.floor(this.answer?.cursor ?? 0), 0), cells - 1);
    if (event.key in cellOffsets)
      this.selectedCell = selectedCell < 0 ? start : (selectedCell + cellOffsets[event.key] + cells) % cells;
    else if (event.key === 'Home' || event.key === 'End') this.selectedCell = event.key === 'Home' ? 0 : cells - 1;
    else if (event.key === 'Enter') void this.openCell(selectedCell < 0 ? start : selectedCell, 0);
    else if (event.key === 'Escape' && selectedCell >= 0) this.selectedCell = -1;
    else if (event.key === 'Escape') this.zoomTo({ zoom: 'whole' });
    else return;
    this.hoveredCell = -1;
    event.preventDefault();
  }
}

customElements.define('kf-map', KeyspaceMap);
