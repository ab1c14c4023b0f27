import type { Panel } from '../ui/panel.ts';

/**
 * Returns the panels of the full page. `loadEmbedElement` defines `<keyfall-playground>` for the Share dialog's
 * preview. The caller supplies it because that element can itself open the full page, and so depends on this module.
 */
export function createPanels(loadEmbedElement?: () => Promise<unknown>): Panel[] {
  // biome-ignore format: one line each
  return [
    { id: 'about', position: 'finding', tag: 'kf-about', load: () => import('../about/about.ts') },

    // Learning
    { id: 'finding', position: 'finding', tag: 'kf-finding', load: () => import('../learn/finding.ts') },
    { id: 'lessons', position: 'side', label: (t) => t('panel.lessons', 'Lessons'), tag: 'kf-lessons', load: () => import('../learn/lessons.ts') },
    { id: 'myths', position: 'side', label: (t) => t('panel.myths', 'Myths'), tag: 'kf-myths', load: () => import('../learn/myths.ts') },

    // Comparing and sizing
    { id: 'compare', position: 'side', label: (t) => t('panel.compare', 'Compare'), tag: 'kf-compare', load: () => import('../compare/panel.ts') },
    { id: 'sizing', position: 'dialog', label: (t) => t('panel.sizing', 'Size it'), tag: 'kf-sizing', load: () => import('../sizing/sizing-dialog.ts') },

    // Importing
    { id: 'import', position: 'dialog', label: (t) => t('panel.import', 'Import'), tag: 'kf-import', load: () => import('../import/import-dialog.ts') },
    { id: 'trace', position: 'dialog', label: (t) => t('panel.trace', 'Replay a trace'), isUnlisted: true, tag: 'kf-trace', load: () => import('../traces/dialog.ts') },
    { id: 'trace-checks', position: 'status', tag: 'kf-trace-checks', load: () => import('../traces/check-list.ts') },

    // Sharing
    { id: 'share', position: 'dialog', label: (t) => t('panel.share', 'Share'), tag: 'kf-share', load: () => Promise.all([import('../share/dialog.ts'), loadEmbedElement?.()]) },

    // Inside the engine
    { id: 'inside', position: 'inside', tag: 'kf-inside', load: () => import('../inside/panel.ts') },
    { id: 'breakdown', position: 'below', tag: 'kf-breakdown', load: () => import('../inside/breakdown.ts') },

    // Settings, console and export
    { id: 'differences', position: 'finding', tag: 'kf-differences', load: () => import('../compare/differences.ts') },
    { id: 'export', position: 'dialog', label: (t) => t('panel.metrics', 'Metrics and export'), isUnlisted: true, tag: 'kf-export', load: () => import('../export/dialog.ts') },
    { id: 'settings', position: 'settings', tag: 'kf-settings', load: () => import('../settings/panel.ts') },
    { id: 'console', position: 'console', tag: 'kf-console', load: () => import('../console/console.ts') },
    { id: 'json', position: 'dialog', label: (t) => t('panel.json', 'Edit as JSON'), isUnlisted: true, tag: 'kf-json-editor', load: () => import('../settings/json-editor.ts') },
    { id: 'shortcuts', position: 'dialog', label: (t) => t('shortcut.title', 'Keyboard shortcuts'), isUnlisted: true, tag: 'kf-shortcut-list', load: () => import('./shortcut-list.ts') },
  ];
}
