import { PODS, WRAPPER_UID_LABEL, type AppWrapper, type Pod } from '@mcad/core';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { LiveSource } from '../queue/LiveSource';
import { TrackedWrappers } from '../queue/TrackedWrappers';
import { waitVerdict } from '../queue/waitVerdict';
import { isApiError } from '../transport/ApiError';
import type { KubeClient } from '../transport/KubeClient';
import { Transport } from '../transport/Transport';
import {
  ContainerLog,
  loggedContainers,
  type LogLine,
  type LogRange,
} from './ContainerLog';

const GLANCE_MS = 100;
const RETRY_MS = 1000;

/** Options of `WrapperLogs`. */
export interface WrapperLogOptions extends LogRange {
  userAgent: string;
  onLine(line: LogLine): void;
  /** Is told of a log that cannot be read. The others go on. */
  onProblem(message: string): void;
}

interface Reader {
  log: ContainerLog;
  reading?: Promise<void>;
  /** The run, by its count of restarts, whose log has been read to its end. */
  drained?: number;
  notBefore: number;
  problem?: string;
}

const podsOf = ({ metadata }: AppWrapper) => ({
  namespace: metadata.namespace,
  labelSelector: `${WRAPPER_UID_LABEL}=${metadata.uid}`,
});

/** The logs of all the pods of some wrappers. The caller closes it. */
export class WrapperLogs {
  /** Its own, as a client opens no stream but a watch. */
  private readonly transport: Transport;
  private readonly readers = new Map<string, Reader>();
  private readonly stopper = new AbortController();
  private refusal?: Error;

  constructor(
    private readonly client: KubeClient,
    private readonly wrappers: AppWrapper[],
    private readonly options: WrapperLogOptions,
  ) {
    const { userAgent } = options;
    this.transport = new Transport(client.connection, { userAgent });
    setMaxListeners(0, this.stopper.signal);
  }

  /** The pods as they are now, by wrapper and name. */
  async pods(): Promise<Pod[]> {
    const lists = await Promise.all(
      this.wrappers.map(each => this.client.list<Pod>(PODS, podsOf(each))),
    );
    return lists.flatMap(({ items }) => items);
  }

  /** Reads what these pods have written and is not yet read, one container after the other. */
  async read(pods: Pod[]): Promise<{ read: number; unread: number }> {
    const containers = this.containersOf(pods);
    for (const { reader, status } of containers) {
      if (reader.drained !== status.restartCount) await this.attempt(reader);
      if (this.refusal) throw this.refusal;
    }
    const unread = containers.filter(({ reader }) => reader.problem).length;
    return { read: containers.length - unread, unread };
  }

  /** Follows the pods, also those that appear or restart later, until each wrapper has ended. */
  async follow(): Promise<void> {
    const tracked = new TrackedWrappers(this.client, this.wrappers);
    const sources = this.wrappers.map(
      each => new LiveSource<Pod>(this.client, PODS, podsOf(each)),
    );
    const goesOn = () =>
      tracked.list().some(each => waitVerdict('finished', each) === 'waiting');
    try {
      for (const { firstAttempt } of sources) {
        const error = await firstAttempt;
        if (error) throw error;
      }
      while (goesOn()) {
        this.openStreams(sources.flatMap(({ cache }) => cache.list()));
        await sleep(GLANCE_MS);
        await tracked.update();
        if (this.refusal) throw this.refusal;
      }
    } finally {
      this.stopper.abort();
      await Promise.all([
        tracked.stop(),
        ...sources.map(({ cache }) => cache.stop()),
        ...[...this.readers.values()].map(({ reading }) => reading),
      ]);
    }
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  private containersOf(pods: Pod[]) {
    return pods.flatMap(pod =>
      loggedContainers(pod, this.options).map(status => ({
        status,
        reader: this.readerOf(pod, status.name),
      })),
    );
  }

  private readerOf({ metadata }: Pod, container: string): Reader {
    const { uid, namespace = '', name: pod } = metadata;
    const { transport, options } = this;
    const key = `${uid}/${container}`;
    const source = { namespace, pod, container };
    const reader = this.readers.get(key) ?? {
      log: new ContainerLog(transport, source, options, options.onLine),
      notBefore: 0,
    };
    this.readers.set(key, reader);
    return reader;
  }

  private openStreams(pods: Pod[]) {
    for (const { reader, status } of this.containersOf(pods)) {
      const { restartCount, state } = status;
      const isBusy = reader.reading || Date.now() < reader.notBefore;
      if (isBusy || (reader.drained === restartCount && !state?.running))
        continue;
      const { signal } = this.stopper;
      reader.reading = this.attempt(reader, signal).then(isWhole => {
        reader.reading = undefined;
        reader.notBefore = Date.now() + RETRY_MS;
        // A stream of a running container may have been cut by a proxy.
        if (isWhole && state?.terminated) reader.drained = restartCount;
      });
    }
  }

  /** Follows if there is a signal to end it. Gives whether the server sent all that it had. */
  private async attempt(reader: Reader, signal?: AbortSignal) {
    try {
      await reader.log.read({ follow: Boolean(signal), signal });
      reader.problem = undefined;
      return true;
    } catch (error) {
      if (!signal?.aborted) this.report(reader, error as Error);
      return false;
    }
  }

  private report(reader: Reader, error: Error) {
    const kind = isApiError(error) && error.kind;
    if (!kind || kind === 'Forbidden' || kind === 'Unauthorized') {
      this.refusal = error;
    } else if (kind !== 'NotFound') {
      const { pod, container } = reader.log.source;
      const problem = `the log of ${pod}/${container} cannot be read: ${error.message}`;
      if (problem !== reader.problem) this.options.onProblem(problem);
      reader.problem = problem;
    }
  }
}
