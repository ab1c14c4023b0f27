import { type EngineWorker, startWorker } from '../engine/client.ts';
import type { DiagnoseResponse } from '../engine/generated/app.ts';
import type { Kind } from '../engine/generated/detect.ts';
import type { Diagnosis } from '../engine/generated/diagnose.ts';
import { createError, KeyfallError, type Message } from '../engine/message.ts';
import type { Method, RequestOf, ResponseOf } from '../engine/methods.ts';
import type { Store } from '../state/store.ts';
import { TraceChecks } from '../traces/checks.ts';
import { addFileName } from '../traces/feed.ts';
import { openTrace } from '../traces/open.ts';

/** The prefix length that identifies a file's kind. It fits the default redis.conf, which is mostly comments. */
const HEAD_BYTES = 256 << 10;
/** The engine's size limits for input files and scenarios are well below this, so no more is read. */
const MAX_INPUT_BYTES = 16 << 20;

export interface InputFile {
  file: File;
  kind: Kind;
}

const readBytes = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

/** The browser throws a DOMException if a file no longer exists or is a directory. */
const toMessage = (error: unknown) =>
  error instanceof DOMException
    ? createError('import.readFailed', 'the file could not be read; it may be a directory, or may have been moved')
    : (error as Message);

/** The user's input and its diagnosis. It outlives the dialog, so closing the dialog preserves both. */
export class ImportSession {
  text = '';
  files: InputFile[] = [];
  /** The pasted text, once its kind is known. */
  textInput?: InputFile;
  corrections: Record<string, string> = {};
  diagnosis?: Diagnosis;
  problems: Message[] = [];
  /** The errors of the files that the last action did not accept. */
  rejections: Message[] = [];
  /** The reason that the last correction was rejected. */
  correctionError?: Message;
  isBusy = false;
  onChange = (): void => {};

  // Calibration is slow, and would block the worker that runs the charts.
  private worker?: Promise<EngineWorker>;
  private queue: Promise<void> = Promise.resolve();
  private pendingTaskCount = 0;

  private static readonly sessions = new WeakMap<Store, ImportSession>();
  private readonly store: Store;

  private constructor(store: Store) {
    this.store = store;
  }

  static getForStore(store: Store): ImportSession {
    const session = ImportSession.sessions.get(store) ?? new ImportSession(store);
    ImportSession.sessions.set(store, session);
    return session;
  }

  /**
   * A single scenario or trace is opened immediately. Other files are added to the diagnosis.
   * An invalid file is reported, and changes nothing.
   */
  addFiles(files: File[]): void {
    this.enqueueInput(async () => {
      const inputFiles: InputFile[] = [];
      for (const file of files)
        await this.catchRejection(file, async () => inputFiles.push(await this.identifyFile(file)));
      if (files.length === 1 && inputFiles.length && inputFiles[0].kind !== 'paste') await this.loadFile(inputFiles[0]);
      else if (inputFiles.length) await this.addToDiagnosis(inputFiles);
    });
  }

  openFile(inputFile: InputFile): void {
    this.enqueueInput(() => this.loadFile(inputFile));
  }

  removeFile(inputFile: InputFile): void {
    this.enqueueInput(async () => {
      this.files = this.files.filter((other) => other !== inputFile);
      await this.resetDiagnosis();
    });
  }

  setText(text: string): void {
    if (text === this.text) return;
    this.text = text;
    this.enqueueInput(async () => {
      if (text !== this.text) return; // a later edit is queued
      this.textInput = text.trim() ? await this.identifyFile(new File([text], '')) : undefined;
      await this.resetDiagnosis();
    });
  }

  /** An empty `value` restores the assumed value. */
  correctAssumption(name: string, value: string): void {
    this.enqueue(async () => {
      const { [name]: _, ...others } = this.corrections;
      const corrections = value.trim() ? { ...others, [name]: value } : others;
      const { diagnosis, problems } = await this.diagnose(this.files, corrections);
      this.correctionError = problems[0];
      if (diagnosis) Object.assign(this, { diagnosis, corrections });
    });
  }

  /** Resolves once all queued tasks have finished. */
  waitUntilIdle(): Promise<void> {
    return this.queue;
  }

  handleDialogClose(): void {
    this.enqueue(async () => {
      if (!this.isDialogOpen) this.rejections = [];
    });
  }

  private get isDialogOpen(): boolean {
    return this.store.panels.dialog?.id === 'import';
  }

  private loadFile({ file, kind }: InputFile): Promise<void> {
    const { store } = this;
    return this.catchRejection(file, async () => {
      if (kind === 'trace') {
        const name = store.appearance.translator.t('import.pastedText', 'Pasted text');
        return openTrace(store, file.name ? file : new File([file], name));
      }
      const head = file.slice(0, MAX_INPUT_BYTES);
      const link = kind === 'link' ? (await head.text()).trim() : undefined;
      // The editor interrupts a slow run before it validates, so only a valid scenario is passed to it.
      await this.call('scenario.load', { link, inBody: !link }, head);
      const source = link ? { link } : { bytes: await readBytes(head), file: file.name };
      TraceChecks.getForStore(store).cancel();
      if ((await store.editor.load(source)) && store.panels.dialog) store.panels.close();
    });
  }

  /** Keeps the earlier diagnosis and its corrections unless one of `inputFiles` is valid. */
  private async addToDiagnosis(inputFiles: InputFile[]): Promise<void> {
    // Another dialog may have unsaved input, so only a valid file replaces it.
    if (!this.store.panels.dialog) this.store.panels.openDialog('import');
    const isSameFile = (a: File, b: File) => a.name === b.name && a.lastModified === b.lastModified;
    const retained = this.files.filter(({ file }) => !inputFiles.some((other) => isSameFile(file, other.file)));
    const files = [...retained, ...inputFiles];
    const { diagnosis, problems } = await this.diagnose(files, {});
    const rejections = problems.filter((problem) => inputFiles.some(({ file }) => file.name === problem.file));
    if (rejections.length) {
      this.rejections.push(...rejections);
      const others = inputFiles.filter(({ file }) => !rejections.some((problem) => problem.file === file.name));
      if (others.length) await this.addToDiagnosis(others);
      return;
    }
    Object.assign(this, { files, diagnosis, problems, corrections: {}, correctionError: undefined });
    if (this.store.panels.dialog && !this.isDialogOpen) this.store.panels.openDialog('import');
  }

  /** Adds an error of `action` to `rejections`, with the name of `file`. */
  private async catchRejection(file: File, action: () => Promise<unknown>): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (error instanceof KeyfallError && error.code.startsWith('engine.')) throw error;
      this.rejections.push(addFileName(toMessage(error), file));
    }
  }

  /** Queues a change of the input. It clears the errors of the previous one, and reports its own. */
  private enqueueInput(task: () => Promise<void>): void {
    const { notices, panels, appearance } = this.store;
    this.enqueue(async () => {
      this.rejections = [];
      panels.clearNotice();
      await task();
      if (this.isDialogOpen || !this.rejections.length) return;
      const rejections = this.rejections.splice(0);
      const lines = rejections.map((rejection) => appearance.translator.formatMessage(rejection));
      notices.showError(rejections.length === 1 ? rejections[0] : lines.join('\n'));
    });
  }

  private closeWorker(): void {
    // The task that requested the worker reports a failure to start it.
    this.worker?.then((worker) => worker.close()).catch(() => {});
    this.worker = undefined;
  }

  private enqueue(task: () => Promise<void>): void {
    this.pendingTaskCount++;
    this.isBusy = true;
    this.onChange();
    this.queue = this.queue
      .then(task)
      .catch((error) => {
        this.closeWorker();
        this.store.notices.showError(toMessage(error));
      })
      .then(() => {
        this.isBusy = --this.pendingTaskCount > 0;
        if (!this.isBusy && !this.isDialogOpen) this.closeWorker();
        this.onChange();
      });
  }

  private async call<M extends Method>(method: M, request: RequestOf<M>, body: Blob): Promise<ResponseOf<M>> {
    const bytes = await readBytes(body);
    this.worker ??= startWorker();
    return (await (await this.worker).call(method, request, bytes)).result;
  }

  private async identifyFile(file: File): Promise<InputFile> {
    return { file, kind: await this.call('import.identifyKind', { name: file.name }, file.slice(0, HEAD_BYTES)) };
  }

  private async resetDiagnosis(): Promise<void> {
    const { diagnosis, problems } = await this.diagnose(this.files, {});
    Object.assign(this, { diagnosis, problems, corrections: {}, correctionError: undefined });
  }

  private async diagnose(inputFiles: InputFile[], corrections: Record<string, string>): Promise<DiagnoseResponse> {
    const files = [...inputFiles, this.textInput].flatMap((inputFile) =>
      inputFile?.kind === 'paste' ? [inputFile.file] : [],
    );
    if (!files.length) return { problems: [] };
    const blobs = files.map((file) => file.slice(0, MAX_INPUT_BYTES));
    const headers = files.map(({ name }, i) => ({ name, size: blobs[i].size }));
    return this.call('import.diagnose', { files: headers, corrections }, new Blob(blobs));
  }
}
