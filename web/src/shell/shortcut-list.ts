import { css, html } from 'lit';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import { shortcuts } from './shortcuts.ts';

const keyLabels: Record<string, string> = {
  ' ': 'Space',
  Escape: 'Esc',
  ArrowLeft: '←',
  ArrowRight: '→',
  'Ctrl+z': 'Ctrl Z',
  'Ctrl+Z': 'Ctrl ⇧ Z',
};

class ShortcutList extends StoreElement {
  static override styles = [
    baseStyles,
    css`:host { display: grid; gap: 14px; width: 400px; max-width: 100%; } th { font-weight: 400; }`,
  ];

  protected override render() {
    return html`
      <table>
        ${shortcuts.map(
          ({ keys, label }) => html`<tr>
            <th scope="row">${label(this.t.bind(this))}</th>
            <td class="number">${keys.map((key) => html` <kbd>${keyLabels[key] ?? key}</kbd>`)}</td>
          </tr>`,
        )}
      </table>
      <p class="muted">${this.t('shortcut.chartHelp', 'On a chart, click to seek, drag to zoom, and double-click to see the whole run.')}</p>
    `;
  }
}

customElements.define('kf-shortcut-list', ShortcutList);
