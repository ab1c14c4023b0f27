import { css, html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Scenario } from '../engine/generated/scenario.ts';
import type { Notice } from '../state/notices.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { StoreElement } from '../ui/store-element.ts';
import type { ControlSpec } from './control-spec.ts';
import './overrides.ts';

let nextDragId = 0;

/** One control's label and input, with a slider if its spec has `sliderSteps`. It dispatches "explain", whose detail is the control while it is hovered or focused. */
export class Control extends StoreElement {
  static override properties = { spec: { attribute: false }, pending: { state: true }, rejection: { state: true } };

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: center; align-content: start; column-gap: 8px; }
      label { padding: 2px 0; line-height: 1.25; overflow-wrap: anywhere; }
      label.mono { font-size: 11.5px; }
      .ineffective { color: var(--muted); }
      .badge { margin-left: 2px; }
      input[type="text"], select { min-height: calc(var(--control) - 4px); font-size: 12px; }
      input[type="text"] { width: 84px; padding: 0 7px; border-color: var(--line); text-align: end; }
      input[type="text"]:hover, select:hover { border-color: var(--edge); }
      input.free-text { width: 150px; text-align: start; }
      select { max-width: 150px; padding-left: 7px; border-color: var(--line); }
      input[role="switch"] { margin: 4px 0; }
      input[type="range"], textarea, kf-overrides { grid-column: 1 / -1; }
      textarea { border-color: var(--line); font-family: inherit; field-sizing: content; max-height: 16lh; }
      .ineffective ~ input[type="range"] { opacity: 0.45; }
    `,
  ];

  declare spec: ControlSpec;
  /** The text that the user is typing, until it is submitted. */
  private typedText?: string;
  /** The newest submitted input, until the editor has accepted or rejected it. */
  declare private pending?: { text: string; stepIndex?: number };
  /** Rejected text stays, marked invalid, until it is corrected or `scenario` is replaced. */
  declare private rejection?: { text?: string; scenario: Scenario; notice?: Notice };
  private dragId = nextDragId++;

  constructor() {
    super();
    for (const type of ['pointerenter', 'focusin', 'pointerleave', 'focusout']) {
      this.addEventListener(type, () => {
        const detail = type === 'pointerenter' || type === 'focusin' ? this : undefined;
        this.dispatchEvent(new CustomEvent('explain', { detail, bubbles: true, composed: true }));
      });
    }
  }

  protected override render() {
    const { path, label, help, isConfigName, ineffectiveReason } = this.spec;
    const text = this.pending?.text ?? this.rejection?.text ?? this.currentText;
    const hasOverrides = this.store.current.loaded.form.overrides[path];
    return html`
      <label for="input" class="${isConfigName ? 'mono' : ''} ${ineffectiveReason ? 'ineffective' : ''}" title=${ineffectiveReason ?? help}>
        ${label} ${ineffectiveReason ? html`<span class="badge">${this.t('form.noEffect', 'no effect')}</span>` : nothing}
      </label>
      <span id="help" hidden>${help} ${ineffectiveReason}</span>
      ${this.renderInput(text)} ${this.renderSlider(this.pending?.text ?? this.currentText)}
      ${hasOverrides ? html`<kf-overrides .store=${this.store} .path=${path} .label=${label} @remove=${this.focusInput}></kf-overrides>` : nothing}
    `;
  }

  private get currentText(): string {
    return this.spec.translatedText ?? this.store.current.formValues[this.spec.path]?.text ?? '';
  }

  private focusInput(): void {
    this.renderRoot.querySelector<HTMLElement>('#input')?.focus({ preventScroll: true });
  }

  private renderInput(text: string) {
    const { kind, choices } = this.spec;
    const handleChange = ({ target }: Event) => {
      const { value, checked } = target as HTMLInputElement;
      void this.submitValue(kind === 'switch' ? (checked ? 'yes' : 'no') : value.trim());
    };
    if (kind === 'switch') {
      return html`<input id="input" type="checkbox" role="switch" aria-describedby="help" .checked=${live(text === 'yes')} @change=${handleChange}>`;
    }
    if (kind === 'choice') {
      return html`<select id="input" aria-describedby="help" @change=${handleChange}>
        ${choices?.map(({ value, label }) => html`<option value=${value} .selected=${live(value === text)}>${label}</option>`)}
      </select>`;
    }
    const handleInput = ({ target }: Event) => {
      this.typedText = (target as HTMLInputElement).value;
    };
    const handleBlur = () => {
      this.typedText = undefined;
    };
    const value = live(this.typedText ?? text);
    const isInvalid = this.rejection?.text !== undefined;
    if (kind === 'paragraph') {
      return html`<textarea id="input" rows="3" aria-describedby="help" aria-invalid=${isInvalid} .value=${value}
        @input=${handleInput} @change=${handleChange} @blur=${handleBlur}></textarea>`;
    }
    return html`<input id="input" type="text" class=${kind === 'text' ? 'free-text' : 'mono'} placeholder="–" spellcheck="false"
      autocomplete="off" aria-describedby="help" aria-invalid=${isInvalid} .value=${value} @input=${handleInput} @change=${handleChange} @blur=${handleBlur}>`;
  }

  private renderSlider(text: string) {
    const { path, sliderSteps, label } = this.spec;
    if (!sliderSteps) return nothing;
    const number = this.store.current.formValues[path]?.number ?? 0;
    const toleranceFactor = 1.000001;
    const stepIndex =
      this.pending?.stepIndex ??
      Math.max(
        sliderSteps.findLastIndex((step) => step.number <= number * toleranceFactor),
        0,
      );
    const handleDrag = (event: Event) => {
      const stepIndex = (event.target as HTMLInputElement).valueAsNumber;
      void this.submitValue(sliderSteps[stepIndex].text, stepIndex);
    };
    const handleRelease = () => {
      this.dragId = nextDragId++;
    };
    return html`<input type="range" max=${sliderSteps.length - 1} aria-label=${label} aria-valuetext=${text || '0'} aria-describedby="help"
      .value=${live(String(stepIndex))} .style=${`--filled: ${(stepIndex / (sliderSteps.length - 1)) * 100}%`} @input=${handleDrag} @change=${handleRelease}>`;
  }

  /** `stepIndex` is set for input from the slider. */
  private async submitValue(text: string, stepIndex?: number): Promise<void> {
    const { store, spec, rejection } = this;
    const isUnchanged = !this.pending && text === this.currentText;
    this.typedText = undefined;
    this.rejection = undefined;
    if (rejection?.notice && rejection.notice === store.notices.current) store.notices.clear();
    if (isUnchanged) return this.requestUpdate();

    const pending = { text, stepIndex };
    this.pending = pending;
    const isAccepted = await spec.set(text, stepIndex === undefined ? undefined : `drag ${this.dragId}`);
    if (this.pending !== pending) return;
    this.pending = undefined;
    if (isAccepted) return;
    const isTyped = stepIndex === undefined && spec.kind !== 'switch' && spec.kind !== 'choice';
    this.rejection = {
      text: isTyped ? text : undefined,
      scenario: store.current.scenario,
      notice: store.notices.current,
    };
  }

  protected override willUpdate(): void {
    if (this.rejection?.scenario !== this.store.current.scenario) this.rejection = undefined;
  }
}

customElements.define('kf-control', Control);
