import { css, html, nothing } from 'lit';
import type { DetectTraceResponse } from '../engine/generated/app.ts';
import type { Format, Options } from '../engine/generated/trace.ts';
import type { Message } from '../engine/message.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import { detectTrace } from './detect.ts';
import { replayTrace } from './open.ts';

const TIME_UNITS = ['s', 'ms', 'us', 'ns'];

/** Shows the detected format of a trace, and a form for the values that it lacks. */
class TraceDialog extends StoreElement {
  static override properties = { options: { state: true }, detection: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { display: block; width: 680px; max-width: 100%; }
      form { gap: 16px; }
      .name { overflow-wrap: anywhere; }
      .preview { overflow-x: auto; border: 1px solid var(--line); border-radius: var(--radius); }
      .preview th, .preview td { padding: 4px 8px; white-space: nowrap; }
      .preview thead td { padding-block: 8px; }
      .preview tbody tr:last-child td { border: 0; }
      .preview select { min-width: 104px; }
      .fields { display: grid; grid-template-columns: repeat(auto-fill, minmax(190px, 1fr)); gap: 12px; }
      .fields label { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; align-content: start; }
      small { color: var(--muted); font-size: 12px; }
      .switch { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 0 10px; align-items: center; }
      .switch small { grid-column: 2; }
      .problem { padding-left: 10px; border-left: 3px solid var(--danger); overflow-wrap: anywhere; }
      .primary { justify-self: end; }
    `,
  ];

  declare file: File;
  declare options: Options;
  declare private detection?: DetectTraceResponse;
  private pendingDetection: Promise<void> = Promise.resolve();

  override connectedCallback(): void {
    super.connectedCallback();
    this.updateOptions({});
  }

  protected override render() {
    if (!this.detection) return nothing;
    const { format, problem, defaults } = this.detection;
    const refills = this.options.refill ?? !!defaults.refill;
    return html`<form class="stack" @submit=${this.startReplay}>
      <p class="name"><span class="mono">${this.file.name}</span> <span class="badge">${this.formatKind(format)}</span></p>
      ${format.kind === 'keys' ? nothing : this.renderColumns(this.detection)}
      ${format.kind ? this.renderFields(format, refills) : nothing}
      ${format.kind ? this.renderSwitches(format, refills) : nothing}
      ${problem ? html`<p class="problem" role="alert">${this.formatMessage(problem)}</p>` : nothing}
      <button class="primary">${this.t('traceForm.start', 'Start the replay')}</button>
    </form>`;
  }

  private formatKind({ kind }: Format): string {
    const names = {
      monitor: 'MONITOR',
      twitter: this.t('traceForm.twitterFormat', "Twitter's format"),
      keys: this.t('traceForm.keyListFormat', 'one key per line'),
    };
    return names[kind as keyof typeof names] ?? this.t('traceForm.tableFormat', 'table');
  }

  private renderColumns({ format: { header, rows, columns }, roles }: DetectTraceResponse) {
    if (!rows.length) return nothing;
    const labels: Record<string, string> = {
      time: this.t('traceForm.time', 'Time'),
      key: this.t('traceForm.key', 'Key'),
      op: this.t('traceForm.operation', 'Operation'),
      size: this.t('traceForm.valueSize', 'Value size'),
      'key-size': this.t('traceForm.keySize', 'Key size'),
      ttl: 'TTL',
      count: this.t('traceForm.repeatCount', 'Repeat count'),
    };
    const columnCount = Math.max(header.length, ...rows.map((row) => row.length));
    const numbers = Array.from({ length: columnCount }, (_, i) => i + 1);
    const selectRole = (number: number, { target }: Event) => {
      const selectedRole = (target as HTMLSelectElement).value;
      // `columns` does not include an earlier choice until the engine responds.
      const getPreviousColumn = (role: string) => Number((this.options.columns ?? columns)[role]);
      const getColumn = (role: string) =>
        role === selectedRole ? number : getPreviousColumn(role) !== number && getPreviousColumn(role);
      this.updateOptions({
        columns: Object.fromEntries(roles.map((role) => [role, String(getColumn(role) || 'none')])),
      });
    };
    const renderRoleSelect = (number: number) => html`<td>
      <select aria-label=${this.t('traceForm.column', 'Column {0}', number)} @change=${(event: Event) => selectRole(number, event)}>
        <option value="" .selected=${!Object.values(columns).includes(number)}>${this.t('traceForm.unused', 'Not used')}</option>
        ${roles.map((role) => html`<option value=${role} .selected=${columns[role] === number}>${labels[role]}</option>`)}
      </select>
    </td>`;
    return html`<div class="preview"><table>
      <thead>
        <tr>${numbers.map(renderRoleSelect)}</tr>
        ${header.length ? html`<tr>${header.map((heading) => html`<th class="mono">${heading}</th>`)}</tr>` : nothing}
      </thead>
      <tbody class="mono">${rows.map((row) => html`<tr>${numbers.map((number) => html`<td>${row[number - 1]}</td>`)}</tr>`)}</tbody>
    </table></div>`;
  }

  private renderFields(format: Format, refills: boolean) {
    const { options } = this;
    const readInput = ({ target }: Event) => (target as HTMLInputElement).value.trim() || undefined;
    const renderTextField = (
      name: 'valueSize' | 'ttl',
      label: string,
      placeholder: string,
      help: string,
    ) => html`<label>${label}
      <input .value=${String(options[name] ?? '')} placeholder=${placeholder} autocomplete="off" @change=${(event: Event) => this.updateOptions({ [name]: readInput(event) })}>
      <small>${help}</small>
    </label>`;
    const rate = html`<label>${this.t('traceForm.rate', 'Requests per second')}
      <input type="number" min="0" step="any" placeholder="1000" .value=${String(options.rate ?? '')}
        @change=${(event: Event) => this.updateOptions({ rate: Number(readInput(event) ?? 0) || undefined })}>
      <small>${this.t('traceForm.rateHelp', 'The trace has no timestamps.')}</small>
    </label>`;
    const unit = html`<label>${this.t('traceForm.timeUnit', 'Timestamp unit')}
      <select @change=${(event: Event) => this.updateOptions({ timeUnit: readInput(event) })}>
        <option value="">${this.t('traceForm.detectUnit', 'Detect from the file')}</option>
        ${TIME_UNITS.map((name) => html`<option .selected=${name === options.timeUnit}>${name}</option>`)}
      </select>
      <small>${this.t('traceForm.timeUnitHelp', 'Seconds if it cannot be detected.')}</small>
    </label>`;
    const isCapture = format.kind === 'monitor';
    return html`<div class="fields">
      ${!format.hasSizes || (isCapture && refills) ? renderTextField('valueSize', this.t('traceForm.valueSize', 'Value size'), '100', this.t('traceForm.valueSizeHelp', 'For example 100 or 2kb.')) : nothing}
      ${!format.hasTtls || refills || options.sliding ? renderTextField('ttl', 'TTL', this.t('traceForm.noTtl', 'no TTL'), this.t('traceForm.ttlHelp', 'For example 90s or 5m.')) : nothing}
      ${isCapture ? nothing : format.hasTimes ? unit : rate}
    </div>`;
  }

  private renderSwitches(format: Format, refills: boolean) {
    const renderSwitch = (
      name: 'refill' | 'sliding',
      isOn: boolean,
      label: string,
      help: string,
    ) => html`<label class="switch">
      <input type="checkbox" role="switch" .checked=${isOn} @change=${() => this.updateOptions({ [name]: !isOn })}>${label}<small>${help}</small>
    </label>`;
    const refillHelp = format.hasRefills
      ? this.t(
          'traceForm.hasRefills',
          "The trace includes production's refills. Add more when testing less memory than production had.",
        )
      : this.t('traceForm.noRefills', 'The trace has no refills. Without them, a key that is only read never hits.');
    return [
      renderSwitch('refill', refills, this.t('traceForm.refill', 'Refill on a miss'), refillHelp),
      renderSwitch(
        'sliding',
        !!this.options.sliding,
        this.t('traceForm.sliding', 'Renew the TTL on each hit'),
        this.t('traceForm.slidingHelp', 'Sliding expiration, as for sessions.'),
      ),
    ];
  }

  private updateOptions(changes: Options): void {
    const options = { ...this.options, ...changes };
    this.options = options;
    if (this.detection) this.store.panels.clearNotice();
    this.pendingDetection = detectTrace(this.store, this.file, options).then(
      (detection) =>
        this.showDetection(
          options,
          detection.format.kind || detection.format.rows.length ? detection : { problem: detection.problem },
        ),
      (problem: Message) => this.showDetection(options, { problem }),
    );
  }

  /** After an invalid option, the form keeps its fields and shows the problem below them. */
  private showDetection(options: Options, detection: Partial<DetectTraceResponse>): void {
    if (options !== this.options) return;
    if (this.detection || detection.format)
      this.detection = { ...this.detection, problem: undefined, ...detection } as DetectTraceResponse;
    else this.store.notices.showError(detection.problem);
  }

  private async startReplay(submit: SubmitEvent): Promise<void> {
    submit.preventDefault();
    await this.pendingDetection;
    if (!this.detection || this.detection.problem) return;
    // The form has displayed the defaults, so submitting it confirms them.
    const { refill, valueSize } = this.detection.defaults;
    const options = {
      ...this.options,
      refill: this.options.refill ?? refill,
      valueSize: this.options.valueSize ?? valueSize,
    };
    await replayTrace(this.store, this.file, options);
  }
}

customElements.define('kf-trace', TraceDialog);
