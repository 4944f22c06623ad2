import { EVENTS, PODS, type WatchCache } from '@mcad/kube';
import {
  ALLOWED_RESOURCES_ANNOTATION,
  APP_WRAPPERS,
  BOOKINGS,
  LEGACY_APP_WRAPPERS,
  LEGACY_QUOTA_SUBTREES,
  POLICY_NAMES,
  PROVISIONING_REQUESTS,
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  QUEUED_TYPES,
  QUOTA_SUBTREES,
  type QueueStatus,
} from '@mcad/core';
import { HubCaches } from '../clusters/hubCaches';
import { MemberMetrics } from '../clusters/MemberMetrics';
import type { LogKeeper } from '../evidence/LogKeeper';
import type { Component, Runtime } from '../runtime/Component';
import { reportPolicy, watchPolicy } from '../runtime/policyWatch';
import {
  missingRights,
  rightsTo,
  type Requirements,
} from '../runtime/preflight';
import { UsageCache } from '../usage/UsageCache';
import { UsageMetrics } from '../usage/UsageMetrics';
import { USAGE_RIGHTS, UsageRecorder } from '../usage/UsageRecorder';
import { FailedMounts } from './caches/FailedMounts';
import { watchRequests } from './wrappers/Provisioner';
import {
  addQueueCaches,
  typesReadFor,
  type QueueCaches,
} from './caches/queueCaches';
import { QueueMetrics } from './metrics/QueueMetrics';
import { QueueLoops } from './QueueLoops';

const NEVER_LISTED = ['/secrets', '/configmaps'];
const SHAREABLE = [
  ...NEVER_LISTED,
  '/persistentvolumeclaims',
  'resource.k8s.io/resourceclaimtemplates',
];

/** The job queue. */
export class QueueComponent implements Component {
  readonly requirements: Requirements;
  private readonly caches: QueueCaches & {
    queueStatus: WatchCache<QueueStatus>;
    usage: UsageCache;
    hub?: HubCaches;
  };
  private readonly metrics: QueueMetrics;
  private readonly usageMetrics: UsageMetrics;
  private readonly memberMetrics?: MemberMetrics;

  constructor(
    private readonly runtime: Runtime,
    private readonly logs: LogKeeper,
  ) {
    const { caches, options } = runtime;
    const groups = options.enableLegacyGroup ? 2 : 1;
    const wrappers = [APP_WRAPPERS, LEGACY_APP_WRAPPERS].slice(0, groups);
    const quotas = [QUOTA_SUBTREES, LEGACY_QUOTA_SUBTREES].slice(0, groups);
    const policies = () => ({
      policy: watchPolicy(caches, POLICY_NAMES.wrappers),
      tracePolicy: watchPolicy(caches, POLICY_NAMES.trace),
      queuedPolicy: watchPolicy(caches, POLICY_NAMES.queued),
      queuedTracePolicy: watchPolicy(caches, POLICY_NAMES.queuedTrace),
    });
    const types = { wrappers, quotas, queuesObjects: true };
    const observed = addQueueCaches(runtime, types);
    this.caches = {
      ...observed,
      usage: new UsageCache(runtime, observed),
      queueStatus: caches.add(QUEUE_STATUSES, {
        fieldSelector: `metadata.name=${QUEUE_STATUS_NAME}`,
      }),
      ...(options.requirePolicy && policies()),
      failedMounts: new FailedMounts(caches),
      provisioningRequests: watchRequests(caches),
      hub: options.dispatcher ? new HubCaches(runtime) : undefined,
    };
    const { hub, policy, tracePolicy, queuedPolicy, queuedTracePolicy } =
      this.caches;
    this.memberMetrics = hub && new MemberMetrics(runtime.registry);
    this.metrics = new QueueMetrics(runtime.registry, this.caches);
    this.usageMetrics = new UsageMetrics(runtime.registry, this.caches.usage);
    const status = { subresource: 'status' };
    this.requirements = {
      crds: [
        ...wrappers,
        ...quotas,
        QUEUE_STATUSES,
        ...(hub?.requirements.crds ?? []),
      ],
      rights: [
        ...[...wrappers, ...quotas, BOOKINGS].flatMap(type => [
          ...rightsTo(['get', 'list', 'watch'], type),
          ...rightsTo(['patch'], type, status),
        ]),
        ...wrappers.flatMap(type =>
          rightsTo(['update'], type, { subresource: 'finalizers' }),
        ),
        ...rightsTo(['get', 'list', 'watch', 'create'], QUEUE_STATUSES),
        ...rightsTo(['patch'], QUEUE_STATUSES, status),
        ...[...typesReadFor(this.caches), PROVISIONING_REQUESTS].flatMap(type =>
          rightsTo(['list', 'watch'], type),
        ),
        ...wrappers.flatMap(type => rightsTo(['patch'], type)),
        ...rightsTo(['get', 'list', 'watch', 'patch'], QUEUED_TYPES.Job),
        ...rightsTo(['patch'], QUEUED_TYPES.Job, status),
        ...rightsTo(['delete'], PODS),
        ...USAGE_RIGHTS,
        ...rightsTo(['create', 'list', 'watch'], EVENTS),
        ...[policy, tracePolicy, queuedPolicy, queuedTracePolicy].flatMap(
          each => each?.rights ?? [],
        ),
        ...(hub?.requirements.rights ?? []),
      ],
    };
  }

  async checkSetup(): Promise<void> {
    const { policy, tracePolicy, queuedPolicy } = this.caches;
    const { log, options } = this.runtime;
    if (
      options.admitBy === 'quota' &&
      !this.caches.quotas.forest().trees.length
    ) {
      log.warn(
        '--admit-by=quota, and there is no quota tree: every wrapper is admitted',
      );
    }
    if (!this.caches.usage.records.served)
      log.warn(
        'the CRD usagerecords.mcad.dev is missing: until it is installed, usage is kept only in memory',
      );
    if (!policy) {
      log.warn(
        "--require-policy=false: whoever may create a wrapper can use the controller's rights in that namespace",
      );
      return;
    }
    reportPolicy(policy, log, 'nothing will be dispatched');
    if (tracePolicy)
      reportPolicy(tracePolicy, log, 'every submitter will be unknown');
    // The chart leaves it out where mcad is not the one to start such objects.
    if (queuedPolicy && !options.externalQueue && !options.dispatcher)
      reportPolicy(
        queuedPolicy,
        log,
        'a Job that is not suspended passes the queue',
      );
    await this.checkRightsToItems();
  }

  attend(stop: AbortSignal): Promise<void> {
    return this.caches.usage.follow(stop);
  }

  async lead(leadership: AbortSignal): Promise<void> {
    const loops = new QueueLoops(
      this.runtime,
      this.caches,
      this.metrics,
      this.logs,
    );
    const unfollow = loops.hub && this.memberMetrics?.follow(loops.hub);
    const usage = new UsageRecorder(
      this.runtime,
      this.caches.usage,
      this.usageMetrics,
    );
    await Promise.all([
      usage.run(leadership, loops.hub?.contents),
      loops.run(leadership),
    ]).finally(unfollow);
  }

  /** A right that is missing here stops only the wrappers that hold that kind. */
  private async checkRightsToItems(): Promise<void> {
    const { client, log } = this.runtime;
    const annotations = this.caches.policy?.policy()?.metadata.annotations;
    const allowed =
      annotations?.[ALLOWED_RESOURCES_ANNOTATION]?.split(',') ?? [];
    const rights = allowed.flatMap(entry => {
      const [group = '', plural = ''] = entry.split('/');
      const reads = NEVER_LISTED.includes(entry) ? [] : ['list', 'watch'];
      const shares = SHAREABLE.includes(entry) ? ['patch'] : [];
      const verbs = ['create', 'get', 'delete', ...reads, ...shares];
      return rightsTo(verbs, { group, plural });
    });
    const missing = await missingRights(client, rights);
    if (missing.length) {
      log.error(
        `wrappers that hold some allowed kinds will not work: the controller may not ${missing.join(', ')}`,
      );
    }
  }
}
