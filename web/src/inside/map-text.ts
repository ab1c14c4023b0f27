// The map's legend and visible description, which are also its text alternative.

import { css, html, nothing } from 'lit';
import { formatValue } from '../charts/format.ts';
import type { LayerName } from '../engine/generated/inspect.ts';
import type { Store } from '../state/store.ts';
import { countCellKeys, countCells, countKeys, type Frame, getLayerColor } from './frame.ts';
import { renderKeyLink, renderSwatch } from './shared.ts';

export const legendStyles = css`
  .readout { display: flex; flex-wrap: wrap; align-content: start; gap: 0 12px; min-height: 3lh; }
  /* Hovering over a long chain must not shift the layout. */
  .readout.hovered { height: 3lh; overflow: hidden; }
  .cell-key { display: flex; align-items: center; gap: 5px; max-width: 100%; white-space: nowrap; }
  .legend { display: flex; flex-wrap: wrap; gap: 1px 10px; }
  .legend li { display: flex; align-items: center; gap: 5px; white-space: nowrap; }
  .legend b { min-width: 2.9em; font-weight: 500; }
  .cursor { margin-right: auto; white-space: nowrap; }
  .cursor::before { display: inline-block; width: 8px; height: 12px; margin: 0 4px -2px 6px; background: var(--ink); content: "";
    clip-path: polygon(0 0, 8px 0, 5px 5px, 5px 100%, 3px 100%, 3px 5px); }
`;

const formatCount = (value: number) => formatValue(value, 'count');

export function renderMapSummary(store: Store, frame: Frame) {
  const { translator } = store.appearance;
  const { scenario } = store.current;
  const t = translator.t.bind(translator);
  const { buckets, first, span, oneIn } = frame;
  const visibleBucketCount = countCells(frame) * span;
  const sentences = [
    visibleBucketCount < buckets
      ? t(
          'map.bucketRangeOfTotal',
          'Buckets {0} to {1} of {2}, in active expire scan order.',
          formatCount(first + 1),
          formatCount(first + visibleBucketCount),
          formatCount(buckets),
        )
      : t('map.bucketCount', '{0} {0|bucket|buckets} in active expire scan order.', formatCount(buckets)),
    !frame.keys && t('map.noKeys', 'There are no keys here.'),
    frame.keys && frame.stack && t('map.clickForHistory', 'Each block is a key: click one for its history.'),
    frame.keys && !frame.stack && t('map.clickToZoom', 'Click to see individual keys.'),
    oneIn > 1 && t('map.bucketSampling', 'Drawn from 1 bucket in {0}.', formatCount(oneIn)),
    (scenario.sample ?? 0) > 1 && t('common.keySampling', 'The run simulates only a sample of the keys.'),
    frame.partial &&
      store.player.state === 'running' &&
      t('map.omittedRemovals', 'Only some removals flash at this speed.'),
  ];
  return html`<p class="muted">${sentences.filter(Boolean).join(translator.language === 'zh' ? '' : ' ')}</p>`;
}

export function renderCursorPosition({ appearance: { translator } }: Store, { cursor, first, span, buckets }: Frame) {
  if (cursor === null) return nothing;
  const percent = Math.floor((100 * (first + cursor * span)) / buckets);
  return html`<span class="cursor small"><span class="muted">${translator.t('map.cursor', 'Cursor')}</span> ${percent}%</span>`;
}

export function renderCellSummary({ appearance: { translator, colors } }: Store, frame: Frame, cell: number) {
  const t = translator.t.bind(translator);
  const first = frame.first + cell * frame.span + 1;
  const name =
    frame.span > 1
      ? t('map.bucketRange', 'Buckets {0} to {1}', formatCount(first), formatCount(first + frame.span - 1))
      : t('map.bucket', 'Bucket {0}', formatCount(first));
  const dead = countKeys(frame, 'dead', cell);
  const keys = countCellKeys(frame, cell);
  if (!keys) return html`<b>${name}</b><span class="muted">${t('map.empty', 'empty')}</span>`;
  if (!frame.stack) {
    const summary = t(
      'map.cellSummary',
      '{0} {0|key|keys}, {1} dead',
      formatCount(keys),
      formatValue(dead / keys, 'share'),
    );
    return html`<b>${name}</b><span>${summary} ${frame.oneIn > 1 ? html`<span class="badge">${t('common.estimate', 'estimate')}</span>` : nothing}</span>`;
  }
  return html`<b>${name}</b>${frame.residents.map(
    ({ name, layer, state }) => html`<span class="cell-key">
      ${renderSwatch(getLayerColor(frame.layers[layer], colors))}${renderKeyLink({ name })}<span class="muted">${translator.formatMessage(state)}</span>
    </span>`,
  )}`;
}

export function renderLegend({ appearance: { translator, colors } }: Store, frame: Frame) {
  const t = translator.t.bind(translator);
  const renderItem = (layer: LayerName, label: string, value: unknown = nothing) =>
    html`<li>${renderSwatch(getLayerColor(layer, colors))}<span class="muted">${label}</span>${value}</li>`;
  const persistentCount = countKeys(frame, 'persistent');
  const renderItemWithCount = (layer: LayerName, label: string) =>
    renderItem(layer, label, html`<b>${formatKeyCount(frame, layer)}</b>`);
  return html`
    <ul class="legend small" aria-label=${t('map.keysShown', 'Keys shown')}>
      ${countKeys(frame, 'live') || !persistentCount ? renderItemWithCount('live', t('keyState.live', 'Live')) : nothing}
      ${persistentCount ? renderItemWithCount('persistent', t('keyState.liveWithoutTtl', 'Live, no TTL')) : nothing}
      ${renderItemWithCount('dead', t('keyState.dead', 'Dead'))}
    </ul>
    <ul class="legend small" aria-label=${t('map.removals', 'Removals')}>
      ${renderItem('expiredActively', t('keyState.activelyExpired', 'Actively expired'))}${renderItem('expiredLazily', t('keyState.expiredOnRead', 'Expired on read'))}${renderItem('evicted', t('keyState.evicted', 'Evicted'))}${renderItem('deleted', t('keyState.deleted', 'Deleted'))}
    </ul>
  `;
}

/** Formats the key count of `layer`. A count from a subset of the buckets is an estimate, so it has three digits. */
function formatKeyCount(frame: Frame, layer: LayerName): string {
  const count = countKeys(frame, layer);
  return frame.oneIn > 1 ? `≈${formatValue(Number(count.toPrecision(3)), 'count')}` : formatValue(count, 'count');
}
