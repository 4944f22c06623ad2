import {
  APP_WRAPPERS,
  EVENTS,
  NODES,
  PODS,
  QUEUE_STATUSES,
  RESOURCE_QUOTAS,
} from '@mcad/core';
import type { Component, Runtime } from '../runtime/Component';
import { reportPolicy } from '../runtime/policyWatch';
import {
  missingRights,
  rightsTo,
  type Requirements,
} from '../runtime/preflight';
import { addQueueCaches, type QueueCaches } from './queueCaches';
import { QueueMetrics } from './QueueMetrics';
import { QueueTerm } from './QueueTerm';

const ALLOWED_RESOURCES = 'mcad.dev/allowed-resources';
const NEVER_LISTED = ['/secrets', '/configmaps'];

/** The job queue. */
export class QueueComponent implements Component {
  readonly requirements: Requirements;
  private readonly caches: QueueCaches;
  private readonly metrics: QueueMetrics;

  constructor(private readonly runtime: Runtime) {
    this.caches = addQueueCaches(runtime);
    this.metrics = new QueueMetrics(runtime.registry, this.caches);
    const status = { subresource: 'status' };
    this.requirements = {
      crds: [APP_WRAPPERS, QUEUE_STATUSES],
      rights: [
        ...rightsTo(['get', 'list', 'watch'], APP_WRAPPERS),
        ...rightsTo(['patch'], APP_WRAPPERS, status),
        ...rightsTo(['update'], APP_WRAPPERS, { subresource: 'finalizers' }),
        ...rightsTo(['get', 'list', 'watch', 'create'], QUEUE_STATUSES),
        ...rightsTo(['patch'], QUEUE_STATUSES, status),
        ...[NODES, PODS, RESOURCE_QUOTAS].flatMap(type =>
          rightsTo(['list', 'watch'], type),
        ),
        ...rightsTo(['create'], EVENTS),
        ...(this.caches.policy?.rights ?? []),
      ],
    };
  }

  async checkSetup(): Promise<void> {
    const { policy } = this.caches;
    const { log } = this.runtime;
    if (!policy) {
      log.warn(
        "--require-policy=false: whoever may create a wrapper can use the controller's rights in that namespace",
      );
      return;
    }
    reportPolicy(policy, log, 'nothing will be dispatched');
    await this.checkRightsToItems();
  }

  lead(term: AbortSignal): Promise<void> {
    return new QueueTerm(this.runtime, this.caches, this.metrics).run(term);
  }

  /** A right that is missing here stops only the wrappers that hold that kind. */
  private async checkRightsToItems(): Promise<void> {
    const { client, log } = this.runtime;
    const annotations = this.caches.policy?.policy()?.metadata.annotations;
    const allowed = annotations?.[ALLOWED_RESOURCES]?.split(',') ?? [];
    const rights = allowed.flatMap(entry => {
      const [group = '', plural = ''] = entry.split('/');
      const reads = NEVER_LISTED.includes(entry) ? [] : ['list', 'watch'];
      return rightsTo(['create', 'get', 'delete', ...reads], { group, plural });
    });
    const missing = await missingRights(client, rights);
    if (missing.length) {
      log.error(
        `wrappers that hold some allowed kinds will not work: the controller may not ${missing.join(', ')}`,
      );
    }
  }
}
