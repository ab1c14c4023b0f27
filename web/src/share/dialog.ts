import { css, html, nothing } from 'lit';
import { formatClock } from '../charts/format.ts';
import type { Message } from '../engine/message.ts';
import { downloadFile } from '../export/files.ts';
import { buildHtmlFile } from '../export/html-file.ts';
import { downloadReport, isAtStart } from '../export/report.ts';
import { ReportTask } from '../export/report-task.ts';
import { isStandalone } from '../export/standalone.ts';
import type { Store } from '../state/store.ts';
import { baseStyles } from '../ui/base-styles.ts';
import { icon } from '../ui/icons.ts';
import { StoreElement } from '../ui/store-element.ts';
import './embed-options-form.ts';
import './frame-preview.ts';
import { classifyReachability } from './reachability.ts';
import { describeSelection } from './selection.ts';
import {
  type EmbedOptions,
  type FrameSize,
  formatIframeSnippet,
  formatTagSnippet,
  type SharedScenario,
} from './snippets.ts';

type ShareFormat = 'link' | 'tag' | 'iframe' | 'html' | 'svg' | 'file';

/** The formats that refer to this site by its URL. The others are files. */
const URL_FORMATS: ShareFormat[] = ['link', 'tag', 'iframe'];
const rowCounts = { link: 5, tag: 7, iframe: 5, svg: 2, file: 16 };

/** The embed options that the user has set, which outlive the dialog. */
const savedEmbedOptions = new WeakMap<Store, EmbedOptions>();

/** Previews and copies the scenario in each share format. Opening it copies the link. */
class Share extends StoreElement {
  static override properties = {
    format: { state: true },
    includeTime: { state: true },
    shared: { state: true },
    svg: { state: true },
    isBuildingHtml: { state: true },
    frameSize: { state: true },
  };

  static override styles = [
    baseStyles,
    css`
      :host { display: block; width: 720px; max-width: 100%; }
      .segmented { flex-wrap: wrap; }
      textarea { width: 100%; overflow-wrap: anywhere; word-break: break-all; }
      label { display: flex; align-items: center; gap: 6px; }
      [aria-busy="true"] { opacity: 0.45; cursor: progress; }
      .actions { justify-content: end; }
      .actions > :first-child { margin-right: auto; }
      .warning { padding: 8px 12px; border-left: 4px solid var(--dead); border-radius: var(--radius); background: var(--sunken); }
      .warning p { flex: 1 1 240px; }
      img { display: block; width: 100%; border: 1px solid var(--line); border-radius: var(--radius); }
    `,
  ];

  declare private format: ShareFormat;
  declare private includeTime: boolean;
  declare private shared?: SharedScenario;
  declare private svg?: string;
  declare private isBuildingHtml?: boolean;
  declare private frameSize: FrameSize;

  private readonly reportTask = new ReportTask(this);

  /** False when the app is open in a dialog over an embedding page, where it has no URL to link to. */
  private readonly isHosted = !!document.querySelector('kf-app');

  constructor() {
    super();
    this.format = this.isHosted ? 'link' : 'svg';
    this.frameSize = { height: 520, hasResizeScript: false };
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.includeTime = this.store.player.state !== 'running';
    void this.selectFormat(this.format).then(() => (this.isHosted ? this.copyText() : undefined));
  }

  protected override render() {
    const labels: Record<string, string> = {
      ...(this.isHosted && { link: this.t('share.link', 'Link') }),
      ...(this.isHosted && !isStandalone && { tag: this.t('share.tag', 'Tag'), iframe: 'iframe' }),
      html: this.t('share.html', 'HTML file'),
      svg: 'SVG',
      file: this.t('share.file', 'Scenario file'),
    };
    const { format, text } = this;
    const isEmbed = format === 'tag' || format === 'iframe';
    return html`<div class="stack">
      <div class="segmented" role="group" aria-label=${this.t('share.format', 'What to share')}>
        ${Object.entries(labels).map(
          ([id, label]) =>
            html`<button aria-pressed=${id === format} @click=${() => this.selectFormat(id as ShareFormat)}>${label}</button>`,
        )}
      </div>
      ${URL_FORMATS.includes(format) ? this.renderReachabilityWarning() : nothing}
      <p class="muted">${this.getHelpText()} ${this.describeSharedSelection()}</p>
      ${this.reportTask.renderProgress()}
      ${isEmbed ? html`<kf-embed-options .store=${this.store} .options=${this.embedOptions} .opensPaused=${this.includeTime && !!this.store.player.playhead} @options-change=${this.handleOptionsChange}></kf-embed-options>` : nothing}
      ${format === 'html' ? nothing : html`<textarea readonly rows=${rowCounts[format]} spellcheck="false" aria-label=${labels[format]} .value=${text}></textarea>`}
      <div class="row actions">
        ${this.renderTimeOption()}
        ${URL_FORMATS.includes(format) ? nothing : html`<button class=${format === 'html' ? 'primary' : ''} ?disabled=${!text} aria-busy=${!!this.isBuildingHtml} @click=${this.saveFile}>${icon('download')}${this.t('share.download', 'Download')}</button>`}
        ${format === 'html' ? nothing : html`<button class="primary" ?disabled=${!text} @click=${this.copyText}>${this.t('share.copy', 'Copy')}</button>`}
      </div>
      ${this.renderPreview()}
    </div>`;
  }

  /** An embed has the page's language and theme, unless the user has set others. */
  private get embedOptions(): EmbedOptions {
    const { language, theme } = this.store.appearance;
    return { lang: language, theme: theme === 'dark' ? theme : '', ...savedEmbedOptions.get(this.store) };
  }

  private get text(): string {
    const { format, shared, embedOptions } = this;
    if (format === 'svg') return this.svg ?? '';
    if (!shared) return '';
    if (format === 'tag') return formatTagSnippet(shared, embedOptions);
    if (format === 'iframe') return formatIframeSnippet(shared, embedOptions, this.frameSize);
    return format === 'link' ? shared.link : shared.file;
  }

  private getHelpText(): string {
    if (this.format === 'svg')
      return isAtStart(this.store)
        ? this.t('share.svgWholeRunHelp', 'An image of the charts of the whole run, for a README or a ticket.')
        : this.t('share.svgHelp', 'An image of the charts so far, for a README or a ticket.');
    if (this.store.current.driver)
      return this.t(
        'share.replayHelp',
        'Your file stays on this machine. This shares the scenario from before the replay.',
      );
    return {
      link: this.t(
        'share.linkHelp',
        'The link holds the scenario, its variants and your changes. No server stores any of it.',
      ),
      tag: this.t('share.tagHelp', 'An interactive embed for any page that can load a script.'),
      iframe: this.t('share.iframeHelp', 'An interactive embed for a site that blocks scripts.'),
      html: this.t(
        'share.htmlHelp',
        'This playground and the scenario in one file of about 4 MB. It opens in a browser, offline, without a server.',
      ),
      file: this.t('share.fileHelp', 'Drop it on this page, or pass it to keyfall run.'),
    }[this.format];
  }

  private describeSharedSelection(): string {
    const isViewShared = this.format === 'svg' || !this.store.current.driver;
    const selection = isViewShared ? describeSelection(this.store) : '';
    return selection && this.t('share.selection', 'The charts show: {0}.', selection);
  }

  private renderReachabilityWarning() {
    const reachability = classifyReachability(location);
    if (reachability === 'internet') return nothing;
    const address = location.host || location.protocol.concat('//');
    const warning =
      reachability === 'machine'
        ? this.t(
            'share.localAddress',
            'Others cannot open this page’s links, tags or iframes: {0} refers to your own machine. Send the HTML file instead.',
            address,
          )
        : this.t(
            'share.privateAddress',
            'Others cannot open this page’s links, tags or iframes from outside your network: {0} is a private address. Send the HTML file instead.',
            address,
          );
    const selectHtml = async () => {
      await this.selectFormat('html');
      await this.updateComplete;
      // The clicked button has been removed.
      this.renderRoot.querySelector<HTMLElement>('.primary')?.focus();
    };
    return html`<div class="row warning" role="note">
      <p>${warning}</p><button @click=${selectHtml}>${this.t('share.useHtml', 'Share as HTML')}</button>
    </div>`;
  }

  private renderTimeOption() {
    const { store } = this;
    const { playhead } = store.player;
    if (this.format === 'svg' || store.current.driver || (!playhead && store.player.state !== 'running'))
      return html`<span></span>`;
    const toggleIncludeTime = () => {
      this.includeTime = !this.includeTime;
      if (store.player.state === 'running') store.player.pause();
      void store.player.waitUntilSettled().then(() => this.selectFormat(this.format));
    };
    return html`<label><input type="checkbox" .checked=${this.includeTime} @change=${toggleIncludeTime}>
      ${this.includeTime ? this.t('share.pausedAt', 'Open paused at {0}', formatClock(playhead, playhead % 1000 ? 3 : 0)) : this.t('share.pausedAtCurrentTime', 'Open paused at the current time')}</label>`;
  }

  private renderPreview() {
    const { format, shared, embedOptions, svg } = this;
    const label = this.t('share.preview', 'Preview');
    if (format === 'svg' && svg) return html`<img alt=${label} src="data:image/svg+xml,${encodeURIComponent(svg)}">`;
    if (!shared) return nothing;
    if (format === 'tag') {
      const { lesson, charts, knobs, panels, commands, theme, lang, autoplay } = embedOptions;
      return html`<keyfall-playground link=${lesson ? '' : shared.fragment} lesson=${lesson} page=${shared.site} charts=${charts} knobs=${knobs}
        panels=${panels} commands=${commands} theme=${theme} lang=${lang} autoplay=${autoplay}></keyfall-playground>`;
    }
    if (format !== 'iframe') return nothing;
    const handleSizeChange = ({ detail }: CustomEvent<FrameSize>) => {
      this.frameSize = detail;
    };
    return html`<kf-frame-preview .store=${this.store} .shared=${shared} .options=${embedOptions} .size=${this.frameSize}
      @size-change=${handleSizeChange}></kf-frame-preview>`;
  }

  private handleOptionsChange({ detail }: CustomEvent<EmbedOptions>): void {
    // Only changed options are saved, so that the others keep following the page.
    const changes = Object.entries(detail).filter(
      ([name, value]) => value !== this.embedOptions[name as keyof EmbedOptions],
    );
    savedEmbedOptions.set(this.store, { ...savedEmbedOptions.get(this.store), ...Object.fromEntries(changes) });
    this.requestUpdate();
  }

  private async selectFormat(format: ShareFormat): Promise<void> {
    this.format = format;
    const { store } = this;
    this.reportTask.cancel();
    try {
      if (format === 'svg') {
        this.svg = undefined;
        const image = await this.reportTask.buildReport('svg');
        if (image) this.svg = await image.text();
        return;
      }
      const { fragment, text } = await store.editor.serialize({ includeTime: this.includeTime });
      // A replay's title may come from the file.
      const title = (!store.current.driver && store.scenarioText.title) || 'Keyfall';
      const link = new URL(`#${fragment}`, location.href);
      link.search = `lang=${store.appearance.language}`;
      this.shared = { site: new URL('.', link).href, link: link.href, fragment, file: text, title };
    } catch (error) {
      store.notices.showError(error as Message);
    }
  }

  private async saveFile(): Promise<void> {
    const { store, format, shared, text } = this;
    if (format === 'svg') return downloadReport(store, 'svg', new Blob([text]));
    if (!shared || this.isBuildingHtml) return;
    if (format === 'file') return downloadFile(store, 'json', new Blob([text]), shared.title);
    this.isBuildingHtml = true;
    try {
      downloadFile(store, 'html', await buildHtmlFile(store, shared.fragment), shared.title);
    } catch (error) {
      store.notices.showError(error as Message);
    } finally {
      this.isBuildingHtml = false;
    }
  }

  private async copyText(): Promise<void> {
    if (!this.text) return;
    try {
      await navigator.clipboard.writeText(this.text);
      this.store.notices.showStatus(
        this.format === 'link' ? this.t('share.linkCopied', 'Link copied.') : this.t('share.copied', 'Copied.'),
      );
    } catch {
      // A page served over plain HTTP has no clipboard, and the user may have denied permission.
      this.renderRoot.querySelector('textarea')?.select();
      this.store.notices.showStatus(
        this.t('share.copyDenied', 'The browser did not allow copying. The text is selected: press Ctrl+C or ⌘C.'),
      );
    }
  }
}

customElements.define('kf-share', Share);
