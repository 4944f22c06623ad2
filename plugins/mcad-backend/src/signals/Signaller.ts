import type { LoggerService } from '@backstage/backend-plugin-api';
import type { SignalsService } from '@backstage/plugin-signals-node';
import {
  MCAD_SIGNAL_CHANNEL,
  SIGNAL_INTEREST_MS,
  type McadSignal,
  type SignalTopic,
} from '@mcad/common';
import type { Grant } from '../access/Grant';
import type { TopicChange } from '../clusters/CacheObserver';

/** Changes within this time share one signal, which bounds how often a page fetches. */
const GATHER_MS = 500;

type Audience = Pick<Grant, 'covers' | 'reaches'>;

interface Interest {
  user: string;
  topic: SignalTopic;
  grant: Audience;
  until: number;
}

/**
 * Tells recent viewers that it is time to fetch again. A signal holds no data, and goes only to
 * those who may read what changed, so that its timing tells nobody else anything.
 */
export class Signaller {
  private readonly interests = new Map<string, Interest>();
  private readonly changes = new Map<string, TopicChange>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly services: {
      signals: SignalsService;
      logger: LoggerService;
    },
  ) {}

  /** Notes a viewer, with the policy's latest answer for them. */
  follow(user: string, topic: SignalTopic, grant: Audience): void {
    const until = Date.now() + SIGNAL_INTEREST_MS;
    this.interests.set(`${topic} ${user}`, { user, topic, grant, until });
  }

  changed(change: TopicChange): void {
    if (!this.interests.size) return;
    this.changes.set(
      `${change.topic} ${change.namespace ?? ''} ${change.cluster}`,
      change,
    );
    this.timer ??= setTimeout(() => this.flush(), GATHER_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private flush() {
    const changes = [...this.changes.values()];
    this.changes.clear();
    this.timer = undefined;

    const topicsOf = new Map<string, SignalTopic[]>();
    for (const [key, interest] of this.interests) {
      const { user, topic, until } = interest;
      if (until < Date.now()) this.interests.delete(key);
      else if (this.concerns(interest, changes))
        topicsOf.set(user, [...(topicsOf.get(user) ?? []), topic].sort());
    }
    const alike = Map.groupBy(topicsOf, ([, topics]) => topics.join());
    for (const viewers of alike.values()) {
      this.services.signals
        .publish<McadSignal>({
          channel: MCAD_SIGNAL_CHANNEL,
          recipients: {
            type: 'user',
            entityRef: viewers.map(([user]) => user),
          },
          message: { topics: viewers[0]?.[1] ?? [] },
        })
        .catch(error =>
          this.services.logger.warn('A signal could not be sent', error),
        );
    }
  }

  private concerns(
    { topic, grant }: Interest,
    changes: TopicChange[],
  ): boolean {
    try {
      return changes.some(
        ({ cluster, namespace, ...change }) =>
          change.topic === topic &&
          (namespace
            ? grant.covers({ cluster, namespace })
            : grant.reaches(cluster)),
      );
    } catch {
      // The policy gave a condition that cannot be applied. Their own requests say so.
      return false;
    }
  }
}
