import {
  ROLLOUT_ACTION_NAMES,
  type ObjectAddress,
  type RolloutActionName,
  type RolloutPage,
} from '@mcad/common';
import {
  planRolloutAction,
  rolloutHistory,
  viewRollout,
  type ExtendedDaemonSet,
} from '@mcad/core';
import type { Grant } from '../access/Grant';
import { grantNotices } from '../access/grantNotices';
import type { Located } from '../http/locate';
import { offersOf } from '../http/offers';
import { scrub } from '../redaction/scrub';
import { asSentence } from './asSentence';
import { nodeMap } from './nodeMap';
import { rolloutSecrets } from './rolloutKind';

/** All that a roll-out's page shows this caller, from the caches. */
export function rolloutPage(
  { cluster, link: { rollouts, queue }, object }: Located<ExtendedDaemonSet>,
  at: ObjectAddress & { owners: string[] },
  grants: Record<RolloutActionName | 'jobs' | 'contents' | 'logs', Grant>,
): RolloutPage {
  const details = rollouts.detailsOf(object);

  const work =
    object.status?.busyNodes &&
    queue.workIn(namespace =>
      grants.jobs.covers({ cluster: at.cluster, namespace }),
    );
  const inputs = { ...details, now: Date.now() };
  const obstacles: Partial<Record<RolloutActionName, string>> = {};
  const previews: RolloutPage['previews'] = {};
  for (const action of ROLLOUT_ACTION_NAMES) {
    const plan = planRolloutAction(object, action, inputs);
    if (!plan.applies) obstacles[action] = asSentence(plan.reason);
    else if (plan.preview) previews[action] = asSentence(plan.preview);
  }
  const outage = rollouts.controllerOutage;
  const unattended = outage.length > 0;
  const words = {
    rollout: viewRollout(object, Date.now(), { ...details, work, unattended }),
    history: rolloutHistory(object, details.replicaSets),
  };
  return {
    cluster: at.cluster,
    owners: at.owners,
    uid: object.metadata.uid,
    ...scrub(words, rolloutSecrets(object, ...details.replicaSets)),
    nodeMap: nodeMap(object, details),
    actions: offersOf(
      ROLLOUT_ACTION_NAMES,
      { cluster, feature: 'rollouts' },
      action => grants[action].access(at),
      action => obstacles[action],
    ),
    previews,
    logs: grants.logs.access(at),
    contents: grants.contents.access(at),
    notices: [
      ...cluster.outage('rollouts'),
      ...outage,
      ...rollouts.gaps,
      ...grantNotices(Object.values(grants), at),
    ],
  };
}
