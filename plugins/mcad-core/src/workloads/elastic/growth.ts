// What an admitted wrapper may ask for beyond the pods that it has.
import type { WrapperRecord } from '../../appwrapper/api';
import {
  headroomOf,
  type LiveElasticSet,
} from '../../appwrapper/elastic/elasticSets';
import type { Wrapper } from '../../appwrapper/model';
import { keyOfList } from '../../kube';
import type { Destination, NodeFilter, PodSet } from '../../scheduler';
import type { QueueContext } from '../context';
import { toPodSets } from '../demand';
import { elasticSet, type Accounts } from './elasticSet';

/** Its templates bar for good the nodes that it was admitted off. No autoscaler is asked for more. */
function asTemplatesAllow(
  filter: NodeFilter,
  { backfill }: WrapperRecord,
): NodeFilter {
  const { avoidNodes = [] } = backfill ?? {};
  return {
    key: `${filter.key} existing ${keyOfList(avoidNodes)}`,
    anyOf: filter.anyOf.map(rules => ({ ...rules, hasFlavor: false })),
    except: new Set([...(filter.except ?? []), ...avoidNodes]),
    scope: filter.scope,
  };
}

/** It asks for no pod yet. Its pods cannot be steered or kept off further nodes, since their template is in use. */
export function growthDestination(
  wrapper: Wrapper,
  live: LiveElasticSet,
  at: Pick<Destination, 'cluster' | 'quota'> & { accounts: Accounts },
  context: QueueContext,
): Destination {
  const { record } = wrapper;
  const { set } = live;
  const [pods] = toPodSets([set], wrapper, context, record.assignment) as [
    PodSet,
  ];
  const filter = asTemplatesAllow(pods.filter, record);
  const headroom = headroomOf(wrapper, live);
  return {
    cluster: at.cluster,
    flavors: record.assignment?.flavors,
    demand: {
      podSets: [{ ...pods, count: 0, filter, placesItself: true }],
      templates: [],
      hasLaterPods: set.completions > set.count,
      mostNodesAvoided: 0,
    },
    quota: { ...at.quota, amounts: new Map() },
    charges: [],
    elastic: [{ ...elasticSet(wrapper, set, at.accounts), headroom }],
  };
}
