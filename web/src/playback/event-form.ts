import { css, html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import type { EventInput, EventTarget as Target } from '../engine/generated/form.ts';
import type { Event as ScenarioEvent } from '../engine/generated/scenario.ts';
import type { Message } from '../engine/message.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import { type EventEntry, getEventOwner, removeEventEntry } from './event-entries.ts';

/** Edits `entry`, or adds an event at `time`. It dispatches "done" after a save, a removal or Cancel. */
class EventForm extends StoreElement {
  static override properties = {
    entry: { attribute: false },
    time: { attribute: false },
    input: { state: true },
    isCommandMode: { state: true },
    problem: { state: true },
  };

  static override styles = [
    baseStyles,
    css`
      form { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 10px 8px; align-items: end; }
      form > :not(.time) { grid-column: 1 / -1; }
      label { display: grid; grid-template-columns: minmax(0, 1fr); gap: 3px; }
      p { font-size: 12px; overflow-wrap: anywhere; }
      .problem { padding: 6px 10px; border: 1px solid var(--danger); border-left-width: 4px; border-radius: var(--radius); }
      .row { justify-content: end; }
      .remove { margin-right: auto; }
    `,
  ];

  declare entry?: EventEntry;
  declare time: number;
  declare private input?: EventInput;
  declare private isCommandMode: boolean;
  /** The last error. Its path is the name of the invalid field. */
  declare private problem?: Message;
  private targets: Target[] = [];
  private isSaving = false;

  private get requestBase() {
    return { scenario: this.store.current.scenario, runIndex: this.entry?.runIndex ?? 0, event: this.entry?.event };
  }

  protected override async firstUpdated(): Promise<void> {
    try {
      const request = { ...this.requestBase, time: this.time };
      const { input, targets } = await this.store.pool.callEngine('form.describeEvent', request);
      this.targets = targets;
      this.isCommandMode = !input.path;
      this.input = input.path ? input : { ...input, path: targets[0].path, value: targets[0].value };
      await this.updateComplete;
      this.focusField(this.isCommandMode ? 'command' : this.entry ? 'value' : 'path');
    } catch (error) {
      this.problem = error as Message;
    }
  }

  protected override render() {
    const { input, entry, isCommandMode } = this;
    if (!input) return this.renderProblem();
    const renderMode = (isCommand: boolean, label: string) =>
      html`<button type="button" aria-pressed=${isCommand === isCommandMode} @click=${() => this.switchMode(isCommand)}>${label}</button>`;
    return html`<form @submit=${this.saveEvent} @input=${this.storeField}>
      <div class="segmented" role="group" aria-label=${this.t('events.kind', 'Kind of event')}>
        ${renderMode(false, this.t('events.changeSetting', 'Change a setting'))}${renderMode(true, this.t('events.runCommand', 'Run a command'))}
      </div>
      ${isCommandMode ? html`<label>${this.t('events.command', 'Command')}${this.renderInput('command', 'FLUSHALL')}</label>` : this.renderAssignment(input)}
      <label class="time">${this.t('events.at', 'At')}${this.renderInput('at', '1m30s')}</label>
      <label class="time">${this.t('events.every', 'Repeat every')}${this.renderInput('every', this.t('events.once', 'once'))}</label>
      <label class="time">${this.t('events.until', 'Until')}${this.renderInput('until', this.t('events.end', 'the end'))}</label>
      ${this.renderProblem()}
      <div class="row">
        ${entry ? html`<button type="button" class="remove" @click=${async () => (await removeEventEntry(this.store, entry)) && this.emitDone()}>${this.t('events.remove', 'Remove')}</button>` : nothing}
        <button type="button" class="quiet" @click=${this.emitDone}>${this.t('events.cancel', 'Cancel')}</button>
        <button class="primary">${entry ? this.t('events.save', 'Save') : this.t('common.add', 'Add')}</button>
      </div>
    </form>`;
  }

  private renderAssignment({ path, value }: EventInput) {
    const target = this.targets.find((candidate) => candidate.path === path) as Target;
    const groups = Map.groupBy(this.targets, ({ workload }) => workload);
    const renderOption = (option: string, label = option, selected = value) =>
      html`<option value=${option} .selected=${live(option === selected)}>${label}</option>`;
    return html`
      <label>${this.t('compare.setting', 'Setting')}
        <select name="path" aria-describedby="help">${[...groups].map(
          ([workload, targets]) =>
            html`<optgroup label=${workload ? this.t('events.workloadGroup', 'Workload {0}', workload) : this.t('events.serverGroup', 'Server')}>
              ${targets.map((option) => renderOption(option.path, [workload, this.formatMessage(option.label)].filter(Boolean).join(' · '), path))}
            </optgroup>`,
        )}</select>
      </label>
      <p id="help" class="muted">${this.formatMessage(target.help)} ${target.value ? this.t('events.previousValue', 'Before the event: {0}', target.value) : nothing}</p>
      <label>${this.t('events.newValue', 'New value')}
        ${target.choices ? html`<select name="value">${[...new Set([...target.choices, value])].map((choice) => renderOption(choice))}</select>` : this.renderInput('value', target.value)}
      </label>
    `;
  }

  private renderInput(name: keyof EventInput, placeholder: string) {
    const isInvalid = this.problem?.path === name;
    return html`<input class="mono" name=${name} placeholder=${placeholder} .value=${live(this.input?.[name] ?? '')} aria-invalid=${isInvalid}
      aria-describedby=${isInvalid ? 'problem' : nothing} autocomplete="off" autocapitalize="off" spellcheck="false">`;
  }

  private renderProblem() {
    const { problem } = this;
    if (!problem) return nothing;
    // The field is marked invalid and focused, which replaces the path.
    const text = this.formatMessage(problem.code ? { ...problem, path: undefined } : problem);
    return html`<p id="problem" class="problem" role="alert">${text}</p>`;
  }

  private storeField({ target }: Event): void {
    const { name, value } = target as HTMLInputElement;
    const selectedTarget = name === 'path' && this.targets.find(({ path }) => path === value);
    this.input = {
      ...(this.input as EventInput),
      [name]: value,
      ...(selectedTarget && { value: selectedTarget.value }),
    };
    this.problem = undefined;
  }

  /** An edited setting change is carried over as its command, unless the user has typed another command. */
  private async switchMode(isCommandMode: boolean): Promise<void> {
    const { input, entry } = this;
    const shouldConvert = entry && isCommandMode && !this.isCommandMode && input?.command === entry.event.command;
    const conversion = shouldConvert && this.parseInput().catch(() => undefined);
    this.isCommandMode = isCommandMode;
    this.problem = undefined;
    const event = await conversion;
    if (event && input && this.input === input) this.input = { ...input, command: event.command };
  }

  private parseInput(): Promise<ScenarioEvent> {
    const input = { ...(this.input as EventInput), ...(this.isCommandMode && { path: '' }) };
    return this.store.pool.callEngine('form.parseEvent', { ...this.requestBase, input });
  }

  private async saveEvent(submitEvent: SubmitEvent): Promise<void> {
    submitEvent.preventDefault();
    if (this.isSaving) return;
    this.isSaving = true;
    const { store, entry } = this;
    try {
      const event = await this.parseInput();
      const isSaved = await store.editor.edit((draft) => {
        const owner = getEventOwner(draft, entry?.runIndex ?? 0);
        owner.events ??= [];
        owner.events[entry?.index ?? owner.events.length] = event;
      });
      // The dialog covers the store's notice.
      if (isSaved) this.emitDone();
      else this.problem = store.notices.current?.content as Message;
    } catch (error) {
      this.problem = error as Message;
      this.focusField(this.problem.path);
    } finally {
      this.isSaving = false;
    }
  }

  private focusField(name?: string): void {
    const field = this.renderRoot.querySelector('form')?.elements.namedItem(name ?? '');
    (field as HTMLElement | null)?.focus();
  }

  private emitDone(): void {
    this.dispatchEvent(new Event('done'));
  }
}

customElements.define('kf-event-form', EventForm);
