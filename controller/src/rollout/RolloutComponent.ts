import {
  EXTENDED_DAEMON_SETS,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
} from '@mcad/core';
import { EVENTS, NODES, PODS, POD_TEMPLATES } from '@mcad/kube';
import type { LogKeeper } from '../evidence/LogKeeper';
import type { Component, Runtime } from '../runtime/Component';
import { metricsRoute, type Routes } from '../runtime/httpServer';
import { reportPolicy } from '../runtime/policyWatch';
import { rightsTo, type Requirements } from '../runtime/preflight';
import { RolloutCaches } from './RolloutCaches';
import { addRolloutGauges } from './rolloutGauges';
import { RolloutLoops } from './RolloutLoops';
import { UninstallWatch } from './UninstallWatch';

const OWNERS = [EXTENDED_DAEMON_SETS, ROLLOUT_REPLICA_SETS];
const CRDS = [...OWNERS, ROLLOUT_SETTINGS];

const RIGHTS = [
  ...[...CRDS, PODS, POD_TEMPLATES].flatMap(type =>
    rightsTo(['get', 'list', 'watch'], type),
  ),
  ...CRDS.flatMap(type => rightsTo(['patch'], type, { subresource: 'status' })),
  ...OWNERS.flatMap(type =>
    rightsTo(['update'], type, { subresource: 'finalizers' }),
  ),
  ...[ROLLOUT_REPLICA_SETS, PODS].flatMap(type =>
    rightsTo(['create', 'patch', 'delete'], type),
  ),
  ...rightsTo(['create', 'update'], POD_TEMPLATES),
  ...rightsTo(['list', 'watch'], NODES),
  ...rightsTo(['create'], EVENTS),
];

/** Roll-outs of node agents through canaries. */
export class RolloutComponent implements Component {
  readonly requirements: Requirements;
  readonly metricsRoutes: Routes;
  private readonly caches: RolloutCaches;
  private readonly uninstall: UninstallWatch;

  constructor(
    private readonly runtime: Runtime,
    private readonly logs: LogKeeper,
  ) {
    this.caches = new RolloutCaches(runtime);
    const { unfencedClient, log } = runtime;
    this.uninstall = new UninstallWatch(unfencedClient, this.caches.nodes, log);
    const gauges = addRolloutGauges(runtime, this.caches);
    this.metricsRoutes = { '/ksmetrics': metricsRoute(gauges) };
    const rights = [...RIGHTS, ...(this.caches.policy?.rights ?? [])];
    if (runtime.options.privilegedRolloutNamespaces.length) {
      rights.push(...rightsTo(['patch'], NODES));
    }
    this.requirements = { crds: CRDS, rights };
  }

  async checkSetup(): Promise<void> {
    const { policy } = this.caches;
    const { log } = this.runtime;
    if (policy) {
      reportPolicy(policy, log, 'nothing will be rolled out');
    } else {
      log.warn(
        '--require-policy=false: without the policy, whoever may write an ExtendedDaemonSet can run any pod on every node',
      );
    }
  }

  attend(stop: AbortSignal): Promise<void> {
    return this.uninstall.run(stop);
  }

  lead(leadership: AbortSignal): Promise<void> {
    const { runtime, caches, uninstall, logs } = this;
    return new RolloutLoops(runtime, caches, uninstall, logs).run(leadership);
  }
}
