import type { Wrapper } from '../../appwrapper/model';
import type { Node } from '../../kube';
import { MEMBER_LABEL, type Nodes } from '../../queue/room';
import type { QueueState } from '../../queue/state/QueueState';
import type { MemberSummary } from '../api';
import { isCordoned } from './bars';
import type { Fleet } from './Fleet';

type Summarize = (
  nodes: Pick<Nodes, 'all' | 'usable'>,
) => MemberSummary['room'];

/** The member on which a wrapper is at work, or may be. */
export const memberAtWork = ({ record }: Wrapper): string | undefined =>
  record.phase === 'Finished' ? undefined : record.placement?.member;

const memberOfRoom = ({ node }: { node: Node }) =>
  node.metadata.labels?.[MEMBER_LABEL];

export function summarizeFleet(
  fleet: Fleet,
  { nodes, wrappers }: QueueState,
  summarizeRoom: Summarize,
): MemberSummary[] {
  const all = Map.groupBy(nodes.all(), memberOfRoom);
  const usable = Map.groupBy(nodes.usable(), memberOfRoom);
  const work = Map.groupBy(wrappers.values(), memberAtWork);
  return fleet.sites().map(({ name, facts }) => ({
    name,
    labels: facts.object.metadata.labels,
    state: facts.state,
    unreachableSince: facts.unreachableSince,
    wrappers: work.get(name)?.length ?? 0,
    queueStatusUid: facts.queueStatusUid,
    cordoned: isCordoned(facts.object) || undefined,
    limitsNamespaces: facts.object.spec.namespaces && true,
    room: facts.inSight
      ? summarizeRoom({
          all: () => all.get(name) ?? [],
          usable: () => usable.get(name) ?? [],
        })
      : undefined,
  }));
}
