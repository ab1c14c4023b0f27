import { css, html, nothing, type PropertyDeclarations } from 'lit';
import type { Row, Table } from '../engine/generated/report.ts';
import { icon } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';

/** The minimum time between table updates, so that the values stay readable. */
const REFRESH_INTERVAL_MS = 400;

export const bestCellStyles = css`
  td.best { font-weight: 700; }
  td.best small { font-weight: 400; }
  .best-mark svg.glyph { width: 12px; height: 12px; margin-right: 3px; vertical-align: -1px; stroke-width: 2.2; }
`;

/** A component that shows the runs' metrics up to the playhead. */
export abstract class TableElement extends StoreElement {
  static override properties: PropertyDeclarations = { table: { state: true } };
  static override storeEvents = ['change' as const, 'frame' as const];

  declare protected table?: Table;
  private fetchedInputs: unknown[] = [];
  private isThrottled = false;

  /** The table is not fetched when there are fewer runs than this. */
  protected abstract readonly minRunCount: number;

  protected override updated(): void {
    void this.fetchTable();
  }

  protected renderCell({ text, change, isBest }: Row['cells'][number]) {
    const bestLabel = this.t('compare.best', 'best');
    const bestMark = html`<span class="best-mark" role="img" aria-label=${bestLabel} title=${bestLabel}>${icon('check')}</span>`;
    return html`<td class="number ${isBest ? 'best' : ''}">${isBest ? bestMark : nothing}${text}${change ? html`<small>${change}</small>` : nothing}</td>`;
  }

  private async fetchTable(): Promise<void> {
    const { store } = this;
    const runs = store.runs.list;
    const inputs = [runs, runs.map((run) => run.status?.revision).join()];
    if (
      this.isThrottled ||
      runs.length < this.minRunCount ||
      inputs.every((input, i) => input === this.fetchedInputs[i])
    )
      return;
    this.isThrottled = true;
    this.fetchedInputs = inputs;
    const summaries = await store.runs.callAll('run.summarize', {});
    if (summaries?.every((summary) => summary !== null)) {
      // The call fails only if the worker has terminated, which is reported elsewhere.
      this.table = await store.pool.callEngine('report.compareSummaries', { summaries }).catch(() => this.table);
    }
    setTimeout(() => {
      this.isThrottled = false;
      this.requestUpdate();
    }, REFRESH_INTERVAL_MS);
  }
}
