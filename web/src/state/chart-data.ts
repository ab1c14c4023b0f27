import type { PageView, SelectChartsResponse } from '../engine/generated/app.ts';
import type { Chart, Scope, Style } from '../engine/generated/chart.ts';
import type { RunRequestOf } from '../engine/methods.ts';
import type { Run } from './runs.ts';

/** Areas stack, in the order given. Bars are for histograms, and dots for the few points of a sizing search. */
export type LineStyle = Style | 'bars' | 'dots';

export interface Trace {
  times: Float64Array;
  lines: { current: number; values: Float64Array; lows: Float64Array; highs: Float64Array }[];
}

export interface ChartData {
  spec: Chart;
  /** One per visible run; undefined for a run that lacks the chart. */
  traces: (Trace | undefined)[];
}

/** Points per line. Each has the minimum and maximum of the samples that it aggregates, so no peak is lost. */
const POINT_COUNT = 640;

/** The data of the charts, fetched from the workers only when it has changed. */
export class ChartDataCache {
  charts: ChartData[] = [];
  /** The names of the visible runs. Several runs are overlaid, one line each. */
  runNames: string[] = [];
  scopes: Scope[] = [];

  private listings: SelectChartsResponse[] = [];
  private listingInputs?: { runs: readonly Run[]; key: string };
  private plotKey = '';

  async refresh(runs: readonly Run[], view: PageView, duration: number): Promise<void> {
    const selection = { charts: view.charts, scope: view.scope, totals: view.totals, overlay: runs.length > 1 };
    const key = JSON.stringify([selection, runs.map(({ status }) => [status?.columnCount, status?.sampleInterval])]);
    if (key !== this.listingInputs?.key || runs.some((run, i) => run !== this.listingInputs?.runs[i])) {
      this.listings = await selectCharts(runs, selection);
      this.listingInputs = { runs, key };
      this.plotKey = '';
    }

    const window = { from: view.from ?? 0, to: view.to || duration, points: POINT_COUNT };
    const plotKey = JSON.stringify([window, runs.map((run) => run.status?.revision)]);
    if (plotKey === this.plotKey) return;
    const responses = await Promise.all(
      runs.map(({ worker, id }) => worker.call('run.plotCharts', { run: id, ...window })),
    );
    const traces = this.listings.map(({ charts }, i) => decodeTraces(charts, responses[i]?.body.buffer as ArrayBuffer));
    const specs = new Map(this.listings.flatMap(({ charts }) => charts.map((spec) => [spec.id, spec])));
    this.charts = [...specs.values()].map((spec) => ({ spec, traces: traces.map((byId) => byId.get(spec.id)) }));
    this.runNames = runs.map((run) => run.name);
    this.scopes = this.listings[0]?.scopes ?? [];
    this.plotKey = plotKey;
  }
}

/** A scope that only a variant has, such as its replica, selects the whole run, so that an overlay never mixes scopes. */
async function selectCharts(
  runs: readonly Run[],
  selection: RunRequestOf<'run.selectCharts'>,
): Promise<SelectChartsResponse[]> {
  const responses = runs.map(({ worker, id }) => worker.call('run.selectCharts', { run: id, ...selection }));
  const listings = (await Promise.all(responses)).map((response) => response.result);
  const firstIndexWithScope = listings.findIndex(({ scopes }) => scopes.some(({ id }) => id && id === selection.scope));
  return firstIndexWithScope > 0 ? selectCharts(runs, { ...selection, scope: '' }) : listings;
}

/** Decodes the buffer that the `run.plotCharts` method returns. */
function decodeTraces(specs: Chart[], buffer: ArrayBuffer): Map<string, Trace> {
  const numbers = new Float64Array(buffer);
  let offset = 0;
  const readNumbers = (count: number) => {
    offset += count;
    return numbers.subarray(offset - count, offset);
  };
  return new Map(
    specs.map(({ id, lines }) => {
      const count = readNumbers(1)[0] as number;
      const readLine = () => ({
        current: readNumbers(1)[0],
        values: readNumbers(count),
        lows: readNumbers(count),
        highs: readNumbers(count),
      });
      return [id, { times: readNumbers(count), lines: lines.map(readLine) }];
    }),
  );
}
