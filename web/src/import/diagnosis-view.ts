import { css, html, nothing } from 'lit';
import type { Diagnosis, Fact, Finding } from '../engine/generated/diagnose.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';

/** The findings, next to the parsed input. */
class DiagnosisView extends StoreElement {
  static override properties = { diagnosis: { attribute: false } };
  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px 28px; padding-top: 16px; border-top: 1px solid var(--line); }
      @media (min-width: 860px) { :host { grid-template-columns: minmax(0, 1fr) 380px; } }
      .verdict { font-size: 16px; }
      .healthy { padding-left: 10px; border-left: 3px solid var(--parsed-input); }
      article { display: grid; gap: 4px; padding-left: 12px; border-left: 3px solid var(--edge); overflow-wrap: anywhere; }
      article.critical { border-color: var(--danger); }
      article.warning { border-color: var(--dead); }
      h4 .badge { margin-right: 4px; }
      ul { margin: 0; padding-left: 16px; color: var(--muted); }
      .parsed-input { gap: 4px; }
      .parsed-input p { overflow-wrap: anywhere; }
      tbody th, td { padding: 3px 0 3px 10px; font-size: 12px; }
      tbody th { padding-left: 0; font-weight: 400; overflow-wrap: anywhere; }
      .unknown { color: var(--muted); font-style: italic; }
    `,
  ];

  declare diagnosis: Diagnosis;

  protected override render() {
    const { verdict, healthy, findings, notices, heading, facts, settings } = this.diagnosis;
    return html`
      <section class="stack">
        <h3 class="verdict ${healthy ? 'healthy' : ''}" aria-live="polite">${this.formatMessage(verdict)}</h3>
        ${findings.map((finding) => this.renderFinding(finding))}
        ${notices.map((notice) => html`<p class="muted">${this.formatMessage(notice)}</p>`)}
      </section>
      <section class="stack parsed-input">
        <h3 id="parsed-input" class="eyebrow">${this.t('import.parsedInput', 'Parsed input')}</h3>
        <p>${this.formatMessage(heading)}</p>
        <table aria-labelledby="parsed-input"><tbody>${[...facts, ...settings].map((fact) => this.renderFact(fact))}</tbody></table>
      </section>
    `;
  }

  private renderFinding({ severity, summary, evidence, advice }: Finding) {
    const label = {
      critical: this.t('import.critical', 'Critical'),
      warning: this.t('import.warning', 'Warning'),
      note: this.t('import.note', 'Note'),
    }[severity];
    return html`<article class=${severity}>
      <h4><span class="badge">${label}</span> ${this.formatMessage(summary)}</h4>
      <ul>${evidence.map((item) => html`<li>${this.formatMessage(item)}</li>`)}</ul>
      <p>${this.formatMessage(advice)}</p>
    </article>`;
  }

  private renderFact({ name, value, detail }: Fact) {
    return html`<tr>
      <th scope="row">${name}</th>
      <td class="number ${value ? '' : 'unknown'}">${value || this.t('import.unknown', 'unknown')}</td>
      <td class="number muted">${detail ?? nothing}</td>
    </tr>`;
  }
}

customElements.define('kf-diagnosis', DiagnosisView);
