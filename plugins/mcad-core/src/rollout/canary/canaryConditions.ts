import type { ReplicaSet } from '../api/kinds';
import { CANARY_FAILED, CANARY_PAUSED } from '../api/names';
import type { RevisionRecord, RolloutCondition } from '../api/statusSchemas';

const ABOUT_ONE_CANARY = new Set([
  'Canary',
  CANARY_PAUSED,
  CANARY_FAILED,
  'PodRestarting',
  'PodCannotStart',
]);

/**
 * A replica set's conditions, less those of its earlier canaries. DataDog's controller and its
 * `canary fail` do not say which canary they mean, so theirs are told apart by time.
 */
export function conditionsFor(
  { status }: ReplicaSet,
  revision: RevisionRecord,
): RolloutCondition[] {
  const { conditions = [], canaryRevision } = status ?? {};
  const isAboutIt = ({ lastTransitionTime }: RolloutCondition) =>
    canaryRevision === undefined
      ? (lastTransitionTime ?? revision.startedAt) >= revision.startedAt
      : canaryRevision === revision.number;
  return conditions.filter(
    each => !ABOUT_ONE_CANARY.has(each.type) || isAboutIt(each),
  );
}
