import { EVENTS, isApiError, type KubeClient } from '@mcad/kube';
import {
  apiVersionOf,
  digest,
  toTimestamp,
  type KubeObject,
  type ResourceType,
} from '@mcad/core';
import type { Logger } from 'pino';
import { WorkQueue } from './WorkQueue';

export interface Occurrence {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

const MOST_PENDING = 1000;
const MOST_TRIES = 3;
const SAME_EVENT_WITHIN_MS = 60_000;
/** In that time. Beyond it, an Event for each short job would take from the API server what their starts need. */
const MOST_NORMAL_FOR_A_REASON = 300;
/** So that one namespace's flood does not silence the others. */
const LEAST_FOR_A_NAMESPACE = 5;
const LONGEST_NAME_PREFIX = 200;
/** The only one that the API server takes for an object that has none. */
const NAMESPACE_OF_CLUSTER_EVENTS = 'default';

/**
 * Writes Events one at a time, behind the work that matters. They are a courtesy: the status
 * holds the same facts, so one that cannot be written is dropped, as is a flood of Normal ones.
 */
export class EventRecorder {
  private readonly pending = new Map<string, object>();
  private readonly queue: WorkQueue;
  private normal = { window: 0, counts: new Map<string, number>() };

  constructor(
    private readonly client: KubeClient,
    private readonly log: Logger,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 0, routine: 1 },
      brake: client.brake,
      work: (key, failures) => this.send(key, failures),
      onError: () => undefined,
    });
  }

  record(type: ResourceType, object: KubeObject, what: Occurrence): void {
    if (this.pending.size >= MOST_PENDING) return;
    const { name, namespace, uid } = object.metadata;
    const now = Date.now();
    // The name makes a repeat, or a retry after a lost answer, the same Event.
    const window = Math.floor(now / SAME_EVENT_WITHIN_MS);
    if (what.type === 'Normal' && this.floods(what.reason, namespace, window))
      return;
    const id = digest(JSON.stringify([uid, what, window])).toString(16);
    const prefix = name.slice(0, LONGEST_NAME_PREFIX).replace(/[.-]+$/, '');
    const key = `${uid}.${id}`;
    this.pending.set(key, {
      metadata: {
        namespace: namespace ?? NAMESPACE_OF_CLUSTER_EVENTS,
        name: `${prefix}.${id}`,
      },
      involvedObject: {
        apiVersion: apiVersionOf(type),
        kind: type.kind,
        namespace,
        name,
        uid,
      },
      ...what,
      source: { component: 'mcad-controller' },
      firstTimestamp: toTimestamp(now),
      lastTimestamp: toTimestamp(now),
      count: 1,
    });
    this.queue.add(key);
  }

  stop(): Promise<void> {
    return this.queue.stop();
  }

  private floods(
    reason: string,
    namespace: string | undefined,
    window: number,
  ): boolean {
    if (window !== this.normal.window)
      this.normal = { window, counts: new Map() };
    const { counts } = this.normal;
    const [ofAll = 0, ofNamespace = 0] = [reason, `${reason} ${namespace}`].map(
      key => {
        counts.set(key, (counts.get(key) ?? 0) + 1);
        return counts.get(key);
      },
    );
    return (
      ofAll > MOST_NORMAL_FOR_A_REASON && ofNamespace > LEAST_FOR_A_NAMESPACE
    );
  }

  private async send(key: string, failures: number): Promise<undefined> {
    const event = this.pending.get(key);
    try {
      if (event) await this.client.create(EVENTS, undefined, event);
    } catch (error) {
      if (isApiError(error) && error.passing && failures + 1 < MOST_TRIES) {
        throw error;
      }
      this.log.debug({ error: (error as Error).message }, 'dropped an Event');
    }
    this.pending.delete(key);
    return undefined;
  }
}
