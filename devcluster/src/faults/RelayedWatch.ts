import type { IncomingMessage, ServerResponse } from 'node:http';
import { statusOf, TOO_OLD, type WatchFault } from './catalogue';

/** Passes a watch on in whole events, until a fault comes in between. */
export class RelayedWatch {
  private unfinished = Buffer.alloc(0);
  private isUpset = false;

  constructor(
    readonly path: string,
    private readonly upstream: IncomingMessage,
    private readonly response: ServerResponse,
  ) {
    upstream.on('data', (chunk: Buffer) => this.pass(chunk));
    upstream.on('end', () => this.isUpset || response.end());
    upstream.on('error', () => this.isUpset || response.destroy());
  }

  upset(fault: WatchFault): void {
    if (this.isUpset || this.response.writableEnded) return;
    this.isUpset = true;
    this.upstream.destroy();
    if (fault === 'cut') this.response.destroy();
    if (fault === 'expired') {
      const event = { type: 'ERROR', object: statusOf(TOO_OLD) };
      this.response.end(`${JSON.stringify(event)}\n`);
    }
  }

  private pass(chunk: Buffer): void {
    if (this.isUpset) return;
    const bytes = Buffer.concat([this.unfinished, chunk]);
    const end = bytes.lastIndexOf('\n') + 1;
    this.unfinished = bytes.subarray(end);
    if (end) this.response.write(bytes.subarray(0, end));
  }
}
