import { css, html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { Assumption, Diagnosis, StartScenario } from '../engine/generated/diagnose.ts';
import type { Message } from '../engine/message.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import { ImportSession } from './session.ts';

/** The browser treats a field that the sticky footer covers as visible, and does not scroll to it. */
const scrollAboveFooter = (event: Event) => (event.target as Element).scrollIntoView({ block: 'nearest' });

/** The fitted scenario: its metrics compared with the server's, and its editable assumptions. */
class StartView extends StoreElement {
  static override properties = { diagnosis: { attribute: false }, correctionError: { attribute: false } };
  static override styles = [
    baseStyles,
    css`
      :host { display: contents; }
      .start { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px 28px; padding-top: 16px; border-top: 1px solid var(--line); }
      @media (min-width: 860px) { .start { grid-template-columns: minmax(0, 1fr) 380px; } }
      .stack { gap: 8px; }
      .assumption { display: grid; grid-template-columns: minmax(0, 1fr) 124px; gap: 0 12px; align-items: start; }
      .assumption input { grid-area: 1 / 2 / 3; scroll-margin-bottom: 110px; }
      .assumption p { grid-column: 1; font-size: 12px; }
      .correction-error { flex: 1 1 auto; color: var(--danger); overflow-wrap: anywhere; }
      th, td, thead th { padding: 3px 0 3px 10px; font-size: 12px; }
      tbody th { padding-left: 0; font-weight: 400; }
      footer { position: sticky; bottom: -20px; justify-content: end; margin-bottom: -20px; padding: 12px 0;
        border-top: 1px solid var(--line); background: var(--surface); }
    `,
  ];

  declare diagnosis: Diagnosis;
  declare correctionError?: Message;

  protected override render() {
    const { start, facts, config } = this.diagnosis;
    // Without INFO, the scenario consists of assumptions only, so applying the settings is the primary action.
    const [scenarioClass, settingsClass] = facts.length ? ['primary', ''] : ['', 'primary'];
    return html`
      ${start ? this.renderStart(start) : nothing}
      <footer class="row">
        <p class="correction-error" role="alert">${this.correctionError ? this.formatMessage(this.correctionError) : nothing}</p>
        <button type="button" class=${settingsClass} ?hidden=${!Object.keys(config).length} @click=${this.applySettings}>${this.t('import.useSettings', 'Use only the settings')}</button>
        <button type="button" class=${scenarioClass} ?hidden=${!start} @click=${this.runScenario}>${this.t('import.runScenario', 'Run this scenario')}</button>
      </footer>
    `;
  }

  private renderStart({ guesses, match, notes }: StartScenario) {
    return html`<div class="start">
      <section class="stack">
        <h3>${this.t('import.fittedScenario', 'A scenario fitted to this server')}</h3>
        <p class="muted">${this.t('import.assumptionsHelp', 'These are assumptions. Correct any that you know; the rest are fitted again.')}</p>
        ${repeat(
          guesses,
          ({ name }) => name,
          (assumption) => this.renderAssumption(assumption),
        )}
      </section>
      <section class="stack">
        <h3 id="match" class="eyebrow">${this.t('import.fit', 'Accuracy of the fit')}</h3>
        <table aria-labelledby="match">
          <thead><tr><td></td><th scope="col" class="number">${this.t('common.server', 'Server')}</th><th scope="col" class="number">${this.t('common.scenario', 'Scenario')}</th></tr></thead>
          <tbody>
            ${match.map(({ name, server, scenario }) => html`<tr><th scope="row">${name}</th><td class="number">${server}</td><td class="number">${scenario}</td></tr>`)}
          </tbody>
        </table>
        ${notes.map((note) => html`<p class="muted">${this.formatMessage(note)}</p>`)}
      </section>
    </div>`;
  }

  private renderAssumption({ name, value, why, corrected }: Assumption) {
    const handleChange = (event: Event) => {
      const input = event.target as HTMLInputElement;
      ImportSession.getForStore(this.store).correctAssumption(name, input.value);
      input.value ||= value;
    };
    return html`<div class="assumption">
      <div><label class="mono" for=${name}>${name}</label> <span class="badge">${corrected ? this.t('import.corrected', 'corrected') : this.t('import.assumption', 'assumption')}</span></div>
      <p class="muted" id="${name}-reason">${this.formatMessage(why)}</p>
      <input id=${name} class="mono" spellcheck="false" autocomplete="off" aria-describedby="${name}-reason" aria-invalid=${this.correctionError?.path === name}
        .value=${value} @change=${handleChange} @focus=${scrollAboveFooter} />
    </div>`;
  }

  private async runScenario(): Promise<void> {
    const session = ImportSession.getForStore(this.store);
    const { correctionError } = session;
    await session.waitUntilIdle(); // the click may have just committed a correction
    const scenario = session.diagnosis?.start?.scenario;
    if (session.correctionError && session.correctionError !== correctionError) return;
    if (scenario && (await this.store.editor.load({ scenario }))) this.store.panels.close('import');
  }

  private async applySettings(): Promise<void> {
    const isApplied = await this.store.editor.edit((draft) => {
      draft.config = { ...draft.config, ...this.diagnosis.config };
    });
    if (isApplied) this.store.panels.close('import');
  }
}

customElements.define('kf-start', StartView);
