import type { ContainerStatus, Pod } from '@mcad/core';
import { podLogRequest, type KubeClient } from '@mcad/kube';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { LogCursor } from './LogCursor';

/** A log may be silent for as long as its container likes. This is the longest timer. */
const SILENCE_MS = 2 ** 31 - 1;

/** One line of one container's log. */
export interface LogLine {
  namespace: string;
  pod: string;
  container: string;
  time?: string;
  /** Only on a line of a kept log, which has no time. */
  attempt?: number;
  text: string;
}

/** Which part of each log to read. */
export interface LogRange {
  /** Of all containers, only those of this name. */
  container?: string;
  tailLines?: number;
  sinceSeconds?: number;
  /** The run before the present one, of the containers that have restarted. */
  previous?: boolean;
}

/** The containers of a pod that have a log to read, init containers first. */
export function loggedContainers(
  { status = {} }: Pod,
  { container, previous }: LogRange,
): ContainerStatus[] {
  const { initContainerStatuses = [], containerStatuses = [] } = status;
  return [...initContainerStatuses, ...containerStatuses].filter(
    ({ name, state, lastState }) =>
      name === (container ?? name) &&
      (lastState?.terminated ||
        (!previous && (state?.running || state?.terminated))),
  );
}

/** The log of one container through all its runs. Each read goes on where the last one ended. */
export class ContainerLog {
  private readonly cursor = new LogCursor();
  private openedAt?: number;

  constructor(
    private readonly client: KubeClient,
    readonly source: Pick<LogLine, 'namespace' | 'pod' | 'container'>,
    private readonly range: LogRange,
    private readonly onLine: (line: LogLine) => void,
  ) {}

  /** Reads what is there, or with `follow` until this run ends or the connection breaks. */
  async read(options: { follow?: boolean; signal?: AbortSignal } = {}) {
    const { namespace, pod: name, container } = this.source;
    const { follow, signal } = options;
    const { previous } = this.range;
    const startedAt = Date.now();
    const query = { container, follow, previous, ...this.start() };
    const request = { ...podLogRequest({ namespace, name }, query), signal };
    const chunks = await this.client.stream(request, SILENCE_MS);
    this.openedAt ??= startedAt;
    // It also breaks at a bare \r, so a progress bar shows before it is full.
    const input = Readable.from(chunks);
    for await (const raw of createInterface({ input, crlfDelay: Infinity })) {
      const line = this.cursor.take(raw);
      if (line) this.onLine({ ...this.source, ...line });
    }
  }

  private start() {
    const sinceTime = this.cursor.resume();
    if (sinceTime) return { sinceTime };
    const { tailLines, sinceSeconds } = this.range;
    if (
      this.openedAt === undefined ||
      (tailLines ?? sinceSeconds) === undefined
    ) {
      return { tailLines, sinceSeconds };
    }
    // The range held no line, so all that is new has come since.
    return { sinceTime: new Date(this.openedAt).toISOString() };
  }
}
