import type { Store } from '../state/store.ts';

/** Names the run and the scope that the charts are limited to. Returns "" if they show all runs and the whole of each. */
export function describeSelection({ appearance, chartData, current, scenarioText, view }: Store): string {
  const { runNames } = current.loaded;
  const { variant, scope: scopeId } = view.options;
  const scope = chartData.scopes.find(({ id }) => id && id === scopeId);
  return [
    variant !== undefined && runNames.length > 1 && scenarioText.formatRunName(runNames[variant]),
    scope && appearance.translator.formatMessage(scope.label),
  ]
    .filter(Boolean)
    .join(' · ');
}
