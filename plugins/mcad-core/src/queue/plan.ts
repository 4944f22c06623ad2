import type { AppWrapper } from '../appwrapper/api';
import type { Verdict } from '../appwrapper/lifecycle';
import { readWrapper, type Wrapper } from '../appwrapper/model';
import type { Node, Pod } from '../kube';
import { PLAIN_QUEUE, type QueueContext } from './context';
import { QueuePlanner, type QueueDecisions } from './QueuePlanner';

type Optional = keyof typeof PLAIN_QUEUE;

/** Without `settings`, `forest` and `caps`, it is a queue with no quota and no flags. */
export interface QueueSnapshot
  extends Omit<QueueContext, Optional>, Partial<Pick<QueueContext, Optional>> {
  wrappers: readonly AppWrapper[];
  nodes: readonly Node[];
  pods: readonly Pod[];
}

export interface QueuePlan extends QueueDecisions {
  /** For each wrapper that was judged. Admissions come first, in order. */
  verdicts: Map<Wrapper, Verdict>;
  planner: QueuePlanner;
}

/** A first pass over a whole cluster, as a controller makes when it starts. */
export function planQueue(snapshot: QueueSnapshot, now: number): QueuePlan {
  const { wrappers, nodes, pods, ...context } = snapshot;
  const planner = new QueuePlanner();
  for (const each of wrappers) planner.noteWrapper(each.metadata.uid, each);
  for (const each of pods) planner.notePod(each.metadata.uid, each);
  for (const each of nodes) planner.noteNode(each.metadata.name, each);
  const decisions = planner.plan({ ...PLAIN_QUEUE, ...context }, now);
  const verdicts = new Map<Wrapper, Verdict>();
  for (const wrapper of [...decisions.admitted, ...wrappers.map(readWrapper)]) {
    const verdict = planner.verdictOn(wrapper);
    if (verdict) verdicts.set(wrapper, verdict);
  }
  return { ...decisions, verdicts, planner };
}
