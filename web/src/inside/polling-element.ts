import type { PropertyValues } from 'lit';
import type { Message } from '../engine/message.ts';
import type { ResponseOf, RunMethod, RunRequestOf } from '../engine/methods.ts';
import { StoreElement } from '../ui/store-element.ts';

type PollResponse<M extends RunMethod> = NonNullable<ResponseOf<M>>;

/**
 * A component that polls the selected run. It sends one request at a time. During playback,
 * it waits between requests, and sends none while it is outside the viewport.
 */
export abstract class PollingElement<
  M extends RunMethod,
  State extends PollResponse<M> = PollResponse<M>,
> extends StoreElement {
  static override properties = { answer: { state: true } };

  /** The latest response. */
  declare protected answer?: State;
  /** The handler to call. */
  protected abstract readonly method: M;

  private isVisible = false;
  private isStale = true;
  private pendingRequest?: Promise<void>;
  private nextPollTime = 0;
  private lastRequestJson = '';
  private frameSubscription?: AbortController;
  private readonly visibilityObserver = new IntersectionObserver((entries) => {
    this.isVisible = entries.at(-1)?.isIntersecting ?? false;
    void this.fetchIfStale();
  });

  /** Returns the handler's parameters. A change in them triggers a request immediately. */
  protected abstract createRequest(): RunRequestOf<M>;

  /** Returns the delay in milliseconds between a response and the next request during playback. */
  protected getPollDelay(): number {
    return 300;
  }

  protected handleResponse(response: PollResponse<M> | undefined, _body: Uint8Array<ArrayBuffer>): void {
    this.answer = response as State | undefined;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.visibilityObserver.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.visibilityObserver.disconnect();
    this.frameSubscription?.abort();
    this.isVisible = false;
    this.isStale = true;
  }

  protected override updated(changed: PropertyValues): void {
    if (this.isConnected && (changed.has('store') || this.frameSubscription?.signal.aborted !== false)) {
      this.frameSubscription?.abort();
      this.frameSubscription = new AbortController();
      this.store.addEventListener('frame', () => this.handleFrame(), { signal: this.frameSubscription.signal });
    }
    if (JSON.stringify(this.createRequest()) !== this.lastRequestJson) void this.refresh();
  }

  /** Resolves once `answer` corresponds to the current request. */
  protected refresh(): Promise<void> {
    this.isStale = true;
    return this.fetchIfStale();
  }

  private handleFrame(): void {
    if (!this.store.player.isMoving || performance.now() >= this.nextPollTime) void this.refresh();
  }

  private async fetchIfStale(): Promise<void> {
    while (this.pendingRequest) await this.pendingRequest;
    // A screen reader also reads content outside the viewport, so that is updated while the run is paused.
    if (!this.isStale || !this.isConnected || (!this.isVisible && this.store.player.isMoving)) return;
    this.pendingRequest = this.sendRequest().finally(() => {
      this.pendingRequest = undefined;
    });
    await this.pendingRequest;
  }

  private async sendRequest(): Promise<void> {
    const request = this.createRequest();
    this.isStale = false;
    this.lastRequestJson = JSON.stringify(request);
    this.nextPollTime = Number.POSITIVE_INFINITY;
    const reply = await this.store.runs.callSelected(this.method, request).catch((error: Message) => {
      this.store.notices.showError(error);
    });
    if (reply) this.handleResponse(reply.result ?? undefined, reply.body);
    this.nextPollTime = performance.now() + this.getPollDelay();
  }
}
