// How much is still lacking at each stage: without the work that has a limit, then without all jobs, then without services too.
import type { Resources } from '../../placement';
import type { Spot } from '../assign/spots';
import type { Freed } from '../snapshot/Freed';
import { amountOn, type NodeInfo } from '../snapshot/nodeInfo';
import type { Certainty } from '../workload';
import type { WorkAhead } from './reservation';

/** The largest part of what is needed that is not there, up to 1. */
export function lackOf(needed: Resources, there: (resource: string) => bigint) {
  let lack = 0;
  for (const [resource, amount] of needed) {
    if (amount > 0n)
      lack = Math.max(lack, Number(amount - there(resource)) / Number(amount));
  }
  return Math.min(1, lack);
}

type Lack = Pick<WorkAhead, 'certainty' | 'lack'>;

/** The lack is measured once the work with a limit has gone, whatever else is waited for. */
export function lackBy(
  stages: Freed[],
  lackAt: (stage: Freed) => number,
): Lack {
  const lacks = stages.map(lackAt);
  const certainty = lacks.indexOf(0) as Certainty;
  return { certainty, lack: lacks[0] ?? 0 };
}

export const freedOn = ({ byNode }: Freed, info: NodeInfo, resource: string) =>
  byNode.get(info)?.get(resource) ?? 0n;

/** `free` is what the node has at the last of the stages. */
export function podLack(
  stages: Freed[],
  { info, free }: Pick<Spot, 'info' | 'free'>,
  requests: Resources,
): Lack {
  const last = stages.at(-1) as Freed;
  return lackBy(stages, stage =>
    lackOf(
      requests,
      each =>
        amountOn(free, each) -
        freedOn(last, info, each) +
        freedOn(stage, info, each),
    ),
  );
}
