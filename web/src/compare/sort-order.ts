import type { Row } from '../engine/generated/report.ts';

export interface SortOrder {
  metricId: string;
  direction: 'ascending' | 'descending';
}

/** Cycles through best first (highest first if neither is better), the reverse, and the scenario's order. */
export function getNextSortOrder(order: SortOrder | undefined, metric: Row): SortOrder | undefined {
  const [first, second] =
    metric.better === 'lower' ? (['ascending', 'descending'] as const) : (['descending', 'ascending'] as const);
  if (order?.metricId !== metric.id) return { metricId: metric.id, direction: first };
  return order.direction === first ? { metricId: metric.id, direction: second } : undefined;
}

/** Returns the run indexes sorted by `metric`. Runs without a value are last, and ties keep the scenario's order. */
export function sortRunIndexes({ cells }: Row, direction: SortOrder['direction']): number[] {
  const sign = direction === 'ascending' ? 1 : -1;
  const getSortKey = (index: number) => sign * (cells[index].value ?? sign * Number.MAX_VALUE);
  return [...cells.keys()].sort((a, b) => getSortKey(a) - getSortKey(b));
}
