// An elastic wrapper at work: the pods that it cannot do without, its surplus, and how it may grow.
import type { ElasticRecord } from '../../appwrapper/api/elasticSchema';
import { endOfPause } from '../../appwrapper/elastic/changes';
import {
  elasticSetsOf,
  headroomOf,
  type LiveElasticSet,
} from '../../appwrapper/elastic/elasticSets';
import { withSizes } from '../../appwrapper/elastic/presentSize';
import type { Wrapper } from '../../appwrapper/model';
import type { Pod } from '../../kube';
import { isOverBudget, type AdmittedWorkload } from '../../scheduler';
import { allowsIdle, spentBudgetOf } from '../budgets';
import type { QueueContext } from '../context';
import { onNodes } from '../leavingWorkloads';
import { exists, isBound } from '../podsToCome';
import { elasticSet, type Accounts } from './elasticSet';
import { growthDestination } from './growth';
import { splitSurplus } from './surplus';

/** @limit Milliseconds in which the pods of a shrink must be told to stop. After that the whole job can be evicted. */
const SHRINK_PATIENCE_MS = 60_000;

export interface ElasticWrapper {
  wrapper: Wrapper;
  pods: readonly Pod[];
  elastic: ElasticRecord;
  accounts: Accounts;
  /** The one workload that it would be, were it not elastic. */
  asWhole(wrapper: Wrapper): AdmittedWorkload;
}

const expectedOf = ({ unbound }: AdmittedWorkload, live: LiveElasticSet) =>
  live.pods.filter(isBound).length +
  (unbound?.podSets.find(({ id }) => id === live.size.id)?.count ?? 0);

/** A work queue that has had a success keeps the pods that it has. */
const mayShrink = ({ scalable, succeeded }: LiveElasticSet) =>
  !(scalable.isWorkQueue && succeeded > 0);

/** KubeRay and some Jobs make no pod in place of one that is still stopping. */
const isSettled = ({ size, pods, terminating }: LiveElasticSet) =>
  size.from === undefined && pods.length <= size.pods && !terminating.length;

function growthOf(
  { wrapper, elastic, accounts }: ElasticWrapper,
  sets: LiveElasticSet[],
  { cluster, quota, priority }: AdmittedWorkload,
  context: QueueContext,
): AdmittedWorkload['growth'] {
  const { phase, placed } = wrapper.record;
  if (phase !== 'Running' || !placed || wrapper.suspended) return undefined;
  const able = sets.filter(
    live => isSettled(live) && headroomOf(wrapper, live) > 0,
  );
  // The further pods of one that began within its budget would not give way to others.
  const hasHours = ({ set }: LiveElasticSet) => {
    const spent = spentBudgetOf(quota.leaves, () => [set], context.budgets);
    return !spent || (allowsIdle(spent.use) && isOverBudget(priority));
  };
  const destinations = able
    .filter(hasHours)
    .map(live =>
      growthDestination(wrapper, live, { cluster, quota, accounts }, context),
    );
  const limitedBy =
    destinations.length < able.length ? 'BudgetSpent' : undefined;
  return able.length > 0
    ? { destinations, notBefore: endOfPause(elastic), limitedBy }
    : undefined;
}

/** The first stands for the wrapper. Until its objects are known to have changed, it is charged for the larger size. */
export function elasticWorkloads(
  given: ElasticWrapper,
  context: QueueContext,
  now: number,
): AdmittedWorkload[] {
  const { elastic, pods, accounts } = given;
  const wrapper = withSizes(
    given.wrapper,
    elastic.sets.map(set => ({
      ...set,
      pods: Math.max(set.pods, set.from ?? 0),
    })),
  );
  const whole = given.asWhole(wrapper);
  const sets = elasticSetsOf(wrapper, elastic.sets, pods);
  const { time = '', by: evictedFor } = elastic.change ?? {};
  const leavingUntil = (Date.parse(time) || 0) + SHRINK_PATIENCE_MS;
  const isStuck =
    now >= leavingUntil &&
    sets.some(live => expectedOf(whole, live) > live.size.pods);
  if (isStuck || elastic.refusal || wrapper.record.phase === 'Kept')
    return [whole];
  let rest = whole;
  const parts = sets.filter(mayShrink).flatMap(live => {
    const split = splitSurplus(rest, {
      ...{ live, expected: expectedOf(whole, live) },
      charged: elasticSet(wrapper, live.set, accounts),
      leaving: { leavingUntil, evictedFor },
    });
    rest = split.rest;
    return split.parts;
  });
  const split = new Set(parts.map(({ surplus }) => surplus?.name));
  const staying = pods.filter(
    pod => exists(pod) && !split.has(pod.metadata.name),
  );
  const growth = growthOf({ ...given, wrapper }, sets, whole, context);
  return [{ ...rest, pods: onNodes(staying), growth }, ...parts];
}
