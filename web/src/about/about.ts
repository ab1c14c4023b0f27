import { css, html, nothing } from 'lit';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';

/** The scenario's description and credit, and the notices of its runs. */
class About extends StoreElement {
  static override storeEvents = ['change' as const, 'frame' as const];

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; gap: 6px; overflow-wrap: anywhere; }
      .notice { padding-left: 10px; border-left: 3px solid var(--edge); }
      .notice::first-letter { text-transform: uppercase; }
      .error { border-color: var(--danger); }
    `,
  ];

  protected override render() {
    const { scenario, driver } = this.store.current;
    const { catalogue } = this.store.form;
    const { title, about, credit } = this.store.scenarioText;
    const servers = [scenario, ...(scenario.variants ?? [])].map(({ server }) => server);
    const unverifiedServer = catalogue?.servers.find(({ name, sourceOnly }) => sourceOnly && servers.includes(name));
    return html`
      <p class="muted">
        ${unverifiedServer ? html`<span class="badge">${this.t('about.sourceOnly', '{0}: checked against its source only', unverifiedServer.label)}</span>` : nothing}
        ${driver ? driver.title : about || title || this.t('header.customScenario', 'Custom scenario')}
        ${credit ? html`<small>${this.t('about.credit', 'Source: {0}', credit)}</small>` : nothing}
      </p>
      ${this.renderNotices()}
    `;
  }

  /** A notice common to all runs is shown once; any other is prefixed with its run's name. */
  private renderNotices() {
    const runs = this.store.runs.list;
    const textsByRun = runs.map(({ status }) => (status?.notices ?? []).map((notice) => this.formatMessage(notice)));
    return runs.flatMap(({ name, status }, index) =>
      (status?.notices ?? []).map(({ code }, i) => {
        const text = textsByRun[index][i];
        const isCommon = textsByRun.every((texts) => texts.includes(text));
        if (isCommon && index > 0) return nothing;
        const isError = code !== 'run.sampled' && code.startsWith('run.');
        return html`<p class="notice ${isError ? 'error' : ''}" role="status">${isCommon ? text : `${this.store.scenarioText.formatRunName(name)}: ${text}`}</p>`;
      }),
    );
  }
}

customElements.define('kf-about', About);
