import { css, html, nothing, type PropertyValues } from 'lit';
import '../console/console.ts';
import { CONSOLE_LOG_HEIGHT_PX } from '../share/embed-options.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';

type ConsoleElement = HTMLElement & { runCommand(line: string): Promise<void> };

/** The console, under a button for each of the author's commands. */
class ConsolePanel extends StoreElement {
  static override properties = { commands: { attribute: false }, executedIndexes: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-direction: column; background: var(--surface); --console-log-height: ${CONSOLE_LOG_HEIGHT_PX}px; }
      ol { display: flex; flex-wrap: wrap; gap: 6px; margin: 0; padding: 12px 16px; background: var(--page); list-style: none; }
      li { min-width: 0; }
      button { max-width: 100%; padding: 3px 10px 3px 6px; gap: 4px; font: 12px var(--mono); font-variant-ligatures: none;
        text-align: start; white-space: pre-wrap; overflow-wrap: anywhere; }
      .executed { color: var(--muted); }
      kf-console:first-child { border-top: 0; }
    `,
  ];

  declare commands: string[];
  /** The indexes in `commands` of those that the reader has run. */
  declare private executedIndexes: number[];

  constructor() {
    super();
    this.executedIndexes = [];
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('commands') && JSON.stringify(changed.get('commands')) !== JSON.stringify(this.commands))
      this.executedIndexes = [];
  }

  protected override render() {
    return html`${this.commands.length ? this.renderCommands() : nothing}<kf-console .store=${this.store}></kf-console>`;
  }

  private renderCommands() {
    const nextIndex = this.commands.findIndex((_, index) => !this.executedIndexes.includes(index));
    return html`<ol aria-label=${this.t('embed.commands', 'Commands to run')}>
      ${this.commands.map((line, index) => {
        const isExecuted = this.executedIndexes.includes(index);
        return html`<li><button class=${isExecuted ? 'executed' : index === nextIndex ? 'primary' : ''}
          aria-current=${index === nextIndex ? 'step' : nothing} @click=${() => this.runCommand(index)}
          >${icon(isExecuted ? 'check' : 'play')}<span>${line}</span></button></li>`;
      })}
    </ol>`;
  }

  private runCommand(index: number): void {
    this.executedIndexes = [...this.executedIndexes, index];
    void this.renderRoot.querySelector<ConsoleElement>('kf-console')?.runCommand(this.commands[index]);
  }
}

customElements.define('kf-embed-console', ConsolePanel);
