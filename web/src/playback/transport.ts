import { css, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { formatClock, formatValue } from '../charts/format.ts';
import { MAX_SPEED, speeds } from '../state/speeds.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon, iconButton } from '../ui/icons.ts';
import { lazy } from '../ui/lazy.ts';
import { EventDialogHost } from './event-dialog-host.ts';

const SCRUB_STEPS = 600;

const eventMarkers = { tag: 'kf-event-markers', load: () => import('./event-markers.ts') };

/** Play, step, restart, speed, a scrubber that marks the events, and a button that adds one. */
class Transport extends EventDialogHost {
  static override storeEvents = ['change' as const, 'frame' as const];

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 14px; min-width: 0; }
      .buttons { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
      @media (max-width: 374px) {
        .step span { position: absolute; clip-path: inset(50%); }
      }
      .play { width: calc(var(--control) + 10px); margin-right: 4px; }
      .play svg.glyph { fill: currentColor; }
      .time { display: flex; flex: 1 1 280px; align-items: center; gap: 6px; min-width: 0; container-type: inline-size; }
      .scrubber { position: relative; flex: 1; height: var(--control); contain: size layout; }
      .track { position: absolute; inset: 0 7px; pointer-events: none; }
      .track * { position: absolute; }
      .bar { inset: calc(50% - 2px) 0; background: var(--line); transform-origin: left; }
      .sampled { background: var(--edge); will-change: transform; }
      .played { background: var(--ink); will-change: transform; }
      .window { top: calc(50% - 8px); height: 16px; border-radius: 3px; background: color-mix(in srgb, var(--focus) 20%, transparent); }
      .scrubber input[type="range"] { position: relative; height: 100%; background: none; }
      .progress { position: absolute; top: -4px; right: 7px; color: var(--muted); font-size: 10px; line-height: 12px; }
      select { field-sizing: content; }
      .clock { text-align: end; white-space: nowrap; }
      .add-event { padding: 0 7px; }
      @container (max-width: 519px) {
        .add-event span { display: none; }
      }
      .clock b { font-weight: 600; }
    `,
  ];

  protected override render() {
    const { store } = this;
    const { duration, playhead, isMoving } = store.player;
    const view = store.view.options;
    const toRatio = (time: number) => time / (duration || 1);
    const showsMilliseconds =
      store.player.state === 'running' ? store.player.speed > 0 && store.player.speed < 2 : playhead % 1000 !== 0;
    const clock = formatClock(playhead, showsMilliseconds ? 3 : 0);
    const end = formatValue(duration, 'clock');
    const toggleLabel = isMoving ? this.t('playback.pause', 'Pause') : this.t('playback.play', 'Play');
    const addEventLabel = this.t('events.addHere', 'Add event here');
    const { eventTimes, variantEventTimes } = store.current.loaded;
    const hasEvents = eventTimes.length || variantEventTimes?.some((times) => times.length);
    return html`
      <div class="buttons">
        <button class="primary icon play" aria-label=${toggleLabel} title=${toggleLabel} @click=${() => store.player.toggle()}>
          ${icon(isMoving ? 'pause' : 'play')}
        </button>
        ${iconButton('restart', this.t('playback.restart', 'Restart'), () => store.player.restart())}
        <button class="quiet step" ?disabled=${!!store.current.driver || store.player.state === 'finished'} @click=${() => store.player.stepCycle()}>
          ${icon('step')}<span>${this.t('playback.stepCycle', 'Step cycle')}</span>
        </button>
        ${guard([store.player.speed, store.current.driver, store.appearance.translator], () => this.renderSpeeds())}
      </div>
      <div class="time">
        <div class="scrubber" @edit-events=${({ detail }: CustomEvent) => this.openEventDialog(detail)}>
          <div class="track">
            ${view.to ? html`<div class="window" .style=${`left: ${toRatio(view.from ?? 0) * 100}%; right: ${100 - toRatio(view.to) * 100}%`}></div>` : nothing}
            <div class="bar"></div>
            <div class="bar sampled" .style=${`transform: scaleX(${toRatio(store.player.sampledUntil)})`}></div>
            <div class="bar played" .style=${`transform: scaleX(${toRatio(store.player.now)})`}></div>
          </div>
          <span class="progress">${this.describeProgress()}</span>
          <input type="range" max=${SCRUB_STEPS} aria-label=${this.t('playback.time', 'Time')} aria-valuetext=${clock}
            ?disabled=${!!store.current.driver} .value=${live(String(Math.round(toRatio(playhead) * SCRUB_STEPS)))} @input=${this.handleScrub}>
          ${hasEvents ? lazy(eventMarkers, store) : nothing}
        </div>
        <span class="clock mono" .style=${`min-width: ${formatClock(duration, 3).length + end.length + 3}ch`}><b>${clock}</b><span class="muted"> / ${end}</span></span>
        <button class="quiet add-event" aria-label=${addEventLabel} title=${addEventLabel} aria-haspopup="dialog" ?disabled=${!!store.current.driver || !duration}
          @click=${() => this.openEventDialog()}>${icon('plus')}<span>${addEventLabel}</span></button>
      </div>
      ${this.renderEventDialog()}
    `;
  }

  private describeProgress(): string {
    const { isCatchingUp, state, achievedSpeed } = this.store.player;
    if (isCatchingUp || state === 'loading') return this.t('playback.seeking', 'simulating…');
    return achievedSpeed && state === 'running'
      ? this.t('playback.actualSpeed', 'actual ×{0}', formatValue(achievedSpeed, 'count'))
      : '';
  }

  private renderSpeeds() {
    const { store } = this;
    const handleChange = (event: Event) => store.player.setSpeed(Number((event.target as HTMLSelectElement).value));
    return html`<select class="quiet" aria-label=${this.t('playback.speed', 'Speed')} ?disabled=${!!store.current.driver} @change=${handleChange}>
      ${[...new Set([...speeds, store.player.speed])].map(
        (speed) => html`<option value=${speed} .selected=${live(speed === store.player.speed)}>
          ${speed === MAX_SPEED ? this.t('playback.maxSpeed', 'Max speed') : this.t('playback.speedFactor', 'Speed ×{0}', speed)}
        </option>`,
      )}
    </select>`;
  }

  private handleScrub(event: Event): void {
    const { valueAsNumber } = event.target as HTMLInputElement;
    if (this.store.player.state === 'running') this.store.player.pause();
    this.store.player.seek(Math.round((valueAsNumber / SCRUB_STEPS) * this.store.player.duration));
  }
}

customElements.define('kf-transport', Transport);
