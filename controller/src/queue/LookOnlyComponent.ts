// The queue beside another controller: it reads, decides and logs, and writes nothing.
import {
  APP_WRAPPERS,
  apiVersionOf,
  BOOKINGS,
  LEGACY_APP_WRAPPERS,
  LEGACY_QUOTA_SUBTREES,
  QUOTA_SUBTREES,
  USAGE_RECORDS,
  type AppWrapper,
  type QueueDecisions,
  type ResourceType,
} from '@mcad/core';
import type { Component, Runtime } from '../runtime/Component';
import { rightsTo, type Requirements } from '../runtime/preflight';
import { whenAborted } from '../runtime/signals';
import { UsageCache } from '../usage/UsageCache';
import { AdmissionLoop } from './admission/AdmissionLoop';
import { FirstSightings } from './admission/FirstSightings';
import { isKueues } from './caches/isKueues';
import {
  addQueueCaches,
  typesReadFor,
  type QueueCaches,
  type QueueTypes,
} from './caches/queueCaches';
import { QueueMetrics } from './metrics/QueueMetrics';
import { wrapperKey } from './wrapperKey';

/** Under Kueue, `suspend` means that a wrapper waits, and not that someone has held it. */
function asIfOurs(object: AppWrapper): AppWrapper {
  return object.spec.suspend && isKueues(object)
    ? { ...object, spec: { ...object.spec, suspend: false } }
    : object;
}

/** The other controller's CRDs may serve either version, either group, and no quotas. */
async function servedTypes({ discovery }: Runtime): Promise<QueueTypes> {
  const served = async (...versions: ResourceType[]) => {
    const found = await Promise.all(
      versions.map(type => discovery.resolve(apiVersionOf(type), type.kind)),
    );
    return found.filter(type => type !== undefined).slice(0, 1);
  };
  return {
    wrappers: [
      ...(await served(APP_WRAPPERS, { ...APP_WRAPPERS, version: 'v1beta2' })),
      ...(await served(LEGACY_APP_WRAPPERS)),
    ],
    quotas: [
      ...(await served(QUOTA_SUBTREES)),
      ...(await served(LEGACY_QUOTA_SUBTREES)),
    ],
  };
}

export class LookOnlyComponent implements Component {
  readonly requirements: Requirements;
  private readonly caches: QueueCaches;
  private readonly usage: UsageCache;
  private readonly metrics: QueueMetrics;
  /** What was last logged of each wrapper, by UID. */
  private readonly said = new Map<string, string>();

  /** Undefined when the cluster serves no kind of AppWrapper. */
  static async create(
    runtime: Runtime,
  ): Promise<LookOnlyComponent | undefined> {
    const types = await servedTypes(runtime);
    return types.wrappers.length
      ? new LookOnlyComponent(runtime, types)
      : undefined;
  }

  private constructor(
    private readonly runtime: Runtime,
    private readonly types: QueueTypes,
  ) {
    this.caches = addQueueCaches(runtime, types);
    this.usage = new UsageCache(runtime, this.caches);
    this.metrics = new QueueMetrics(runtime.registry, this.caches);
    const read = [
      ...typesReadFor(this.caches),
      USAGE_RECORDS,
      BOOKINGS,
      ...types.wrappers,
      ...types.quotas,
    ];
    this.requirements = {
      crds: [],
      rights: read.flatMap(type => rightsTo(['list', 'watch'], type)),
    };
  }

  async checkSetup(): Promise<void> {
    const reads = [...this.types.wrappers, ...this.types.quotas].map(
      type => `${type.plural}.${apiVersionOf(type)}`,
    );
    this.runtime.log.info({ reads }, 'only looking: nothing will be written');
  }

  attend(stop: AbortSignal): Promise<void> {
    return this.usage.follow(stop);
  }

  async lead(leadership: AbortSignal): Promise<void> {
    const { runtime, caches, metrics } = this;
    const firstSightings = new FirstSightings(caches.wrappers.list());
    const admissions = new AdmissionLoop(runtime, {
      caches: { ...caches, usage: this.usage },
      metrics,
      firstSightings,
      isServed: () => true,
      reinterpret: asIfOurs,
      // Nothing is carried out, so later ones would never have their turn.
      limits: {
        admissions: Infinity,
        candidatesWeighed: Infinity,
        nominations: Infinity,
      },
      afterCycle: decisions => this.tell(decisions, admissions),
    });
    const subscriptions = [
      admissions.start(),
      metrics.follow(admissions),
      caches.wrappers.onChange((previous, current) => {
        if (current || !previous) return;
        firstSightings.forget(previous);
        this.said.delete(previous.metadata.uid);
      }),
    ];
    await whenAborted(leadership);
    for (const unsubscribe of subscriptions) unsubscribe();
    await admissions.queue.stop();
  }

  private tell(decisions: QueueDecisions, admissions: AdmissionLoop): void {
    for (const { object } of decisions.admitted)
      this.say(object, 'would admit');
    // No write will follow, which would have asked for the cycle that counts them.
    if (decisions.admitted.length > 0) admissions.request();
    for (const wrapper of decisions.retold) {
      const verdict = admissions.verdictOn(wrapper);
      if (verdict?.admit !== false) continue;
      const { reason, message } = verdict.waiting;
      this.say(wrapper.object, 'would keep waiting', {
        reason,
        detail: message,
      });
    }
    for (const { winner, victims } of decisions.preemptions) {
      for (const { wrapper, eviction } of victims) {
        const fields = {
          reason: eviction.cause,
          for: wrapperKey(winner.object),
        };
        this.say(wrapper.object, 'would evict', fields);
      }
    }
  }

  /** Once, however often the other controller rewrites the wrapper. */
  private say(
    object: AppWrapper,
    what: string,
    fields: { reason?: string; detail?: string; for?: string } = {},
  ): void {
    const news = [what, fields.reason, fields.for].join();
    if (this.said.get(object.metadata.uid) === news) return;
    this.said.set(object.metadata.uid, news);
    this.runtime.log.info({ wrapper: wrapperKey(object), ...fields }, what);
  }
}
