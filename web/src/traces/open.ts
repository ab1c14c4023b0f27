import type { Options } from '../engine/generated/trace.ts';
import { KeyfallError, type Message } from '../engine/message.ts';
import type { Store } from '../state/store.ts';
import { TraceChecks } from './checks.ts';
import { detectTrace } from './detect.ts';
import { TraceDriver } from './driver.ts';

/**
 * Starts the replay of a trace that needs no options, and otherwise opens the options dialog.
 * It rejects if the start of the file is invalid, and does not wait for the rest to be checked.
 */
export async function openTrace(store: Store, file: File): Promise<void> {
  const { isComplete, format, problem } = await detectTrace(store, file, {});
  if (isComplete) void replayTrace(store, file, {});
  else if (format.rows.length || !problem) store.panels.openDialog('trace', { file });
  else throw new KeyfallError(problem);
}

/** Checks the whole of `file`. If it is valid, replays it and closes the dialog; otherwise only shows the error. */
export async function replayTrace(store: Store, file: File, options: Options): Promise<void> {
  const { editor, notices, panels } = store;
  const { dialog } = panels;
  const earlierNotice = notices.current;
  const driver = new TraceDriver(store, file, options);
  try {
    if (!(await TraceChecks.getForStore(store).checkFile(file, driver.buildScenario(), options))) return;
  } catch (error) {
    notices.showError(error as Message);
    return;
  }
  const notice = notices.current;
  if (!(await editor.startReplay(driver, driver.buildScenario()))) return;
  if (dialog && dialog === panels.dialog) panels.close(dialog.id);
  // An error raised during the check, such as that of a second file, is not corrected by this replay.
  if (notice?.isError && notice !== earlierNotice) notices.showError(notice.content);
}
