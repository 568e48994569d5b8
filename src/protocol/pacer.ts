import type { HostMessage } from './messages';

/**
 * Sends a page one state at a time. One that draws more slowly than states come skips to the newest, where a queue would
 * put it ever further behind its data and its own buttons.
 */
export class Pacer {
  private drawing = false;
  private state?: HostMessage;
  private progress?: HostMessage;

  constructor(private readonly post: (message: HostMessage) => void) {}

  send(message: HostMessage): void {
    if (message.type === 'state') [this.state, this.progress] = [message, undefined];
    else if (message.type === 'progress') this.progress = message;
    else return this.post(message);
    if (!this.drawing) this.shown();
  }

  /** The page has drawn the last state that it was sent. */
  shown(): void {
    const waiting = [this.state, this.progress];
    this.drawing = this.state !== undefined;
    this.state = this.progress = undefined;
    for (const message of waiting) if (message) this.post(message);
  }
}
