import type { Segment } from '../engine/generated/sim.ts';
import type { Message } from '../engine/message.ts';
import type { Appearance } from './appearance.ts';
import type { CurrentScenario } from './current-scenario.ts';
import type { Editor } from './editor.ts';
import type { Notices } from './notices.ts';
import type { Player } from './player.ts';
import type { Runs } from './runs.ts';

export interface Reply {
  /** In the language at the time of the reply. `Commands.formatReply(segments)` gives the current language. */
  text: string;
  segments: Segment[];
  failed: boolean;
  /** The virtual time at which the command ran. */
  time: number;
}

interface Dependencies {
  current: CurrentScenario;
  runs: Runs;
  player: Player;
  editor: Editor;
  notices: Notices;
  appearance: Appearance;
}

/** Runs Redis and SIM commands at the playhead. A command that has any effect becomes an event of the scenario. */
export class Commands {
  #lastCommand: Promise<unknown> = Promise.resolve();
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Executes a line on the console's connection. An error is returned as the reply. */
  execute(line: string): Promise<Reply> {
    return this.#enqueue(line, true);
  }

  /**
   * Executes a command for a control or button, which the console's MULTI and SELECT do not affect.
   * On an error, shows it as a notice and returns false.
   */
  async sendCommand(...args: string[]): Promise<boolean> {
    const line = args.map((arg) => (/^[\w.%:-]+$/.test(arg) ? arg : JSON.stringify(arg))).join(' ');
    const { text, failed } = await this.#enqueue(line, false);
    if (failed) this.#deps.notices.showError(text);
    return !failed;
  }

  formatReply(segments: Segment[]): string {
    const { translator } = this.#deps.appearance;
    return segments
      .map(({ literal = '', message }) => literal + (message ? translator.formatMessage(message) : ''))
      .join('');
  }

  /** Commands run in order. Each resolves once the runs and their views have reached the time that it leads to. */
  #enqueue(line: string, isConsole: boolean): Promise<Reply> {
    const reply = this.#lastCommand
      .then(() => this.#executeWhenSettled(line, isConsole))
      .catch((error: Message) => this.#createReply([{ message: error }], true));
    this.#lastCommand = reply;
    return reply;
  }

  async #executeWhenSettled(line: string, isConsole: boolean): Promise<Reply> {
    const { current, player, appearance } = this.#deps;
    let reply: Reply | undefined;
    while (!reply) {
      if (current.driver) {
        const literal = appearance.translator.t('app.commandDuringReplay', 'Commands cannot be added to a replay.');
        return this.#createReply([{ literal }], true);
      }
      await player.ensureRunsOpen();
      // An edit or a seek that was queued in the meantime has left the runs behind the playhead.
      reply = await player.runExclusive(async () => {
        const isBehind = current.isLoaded && player.seekTarget !== undefined;
        return isBehind || current.driver ? undefined : this.#executeNow(line, isConsole);
      });
    }
    await player.waitUntilSettled();
    return reply;
  }

  async #executeNow(line: string, isConsole: boolean): Promise<Reply> {
    const { current, runs, player, editor, appearance } = this.#deps;
    const response = await runs.callSelected('run.executeCommand', { scenario: current.scenario, line, isConsole });
    if (!response)
      return this.#createReply([{ literal: appearance.translator.t('app.runStopped', 'The run was stopped.') }], true);
    const { loaded, seek, segments, failed } = response.result;
    const reply = this.#createReply(segments, failed);
    if (loaded) await editor.reviseRuns(loaded);
    if (player.seekTarget === undefined) player.seek(seek);
    return reply;
  }

  #createReply(segments: Segment[], failed: boolean): Reply {
    return { text: this.formatReply(segments), segments, failed, time: this.#deps.player.playhead };
  }
}
