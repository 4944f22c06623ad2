// A refused write backs off on its own node. A dry run stands for every pod with the same overrides.
import type { Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { TEMPLATE_REFUSED } from '../api/names';
import type { Cause } from '../conditions';
import type { Observed } from '../fleet/observe';
import { nodeNames, type Slot } from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import { NO_OVERRIDES, type Overrides } from '../pods/overrides';
import { nodeNameOf } from '../pods/podState';
import { nextDeadline } from '../snapshot';

/** A pass stays short, and the next one rehearses more. */
const MOST_REHEARSALS = 16;

/** A pod to try in a dry run. */
export interface Rehearsal {
  subject: string;
  /** A node that needs it, to name in a refusal. */
  node: string;
  overrides: Overrides;
}

/** What a revision's writes on one node are remembered by. */
export function writeSubject({ metadata }: ReplicaSet, node = ''): string {
  return `${metadata.name}/node/${node}`;
}

/** Whether a revision must still wait after a refusal on this node. */
export function isBackingOff(
  observed: Observed,
  replicaSet: ReplicaSet,
  node: string | undefined,
): boolean {
  const refusal = observed.refusalOf(writeSubject(replicaSet, node));
  return refusal !== undefined && observed.now < refusal.retryAt;
}

function rehearsal(
  replicaSet: ReplicaSet,
  node: string,
  overrides: Overrides,
): Rehearsal {
  const subject = `${replicaSet.metadata.name}/pod/${overrides.hash}`;
  return { subject, node, overrides };
}

/** The dry run of the pod that a slot should have. */
export function rehearsalFor(
  observed: Observed,
  { replicaSet, node }: Slot,
): Rehearsal {
  const overrides = observed.overridesOn(replicaSet, node);
  return rehearsal(replicaSet, node.metadata.name, overrides);
}

/** The dry run of a revision's template without overrides. */
export function templateRehearsal(replicaSet: ReplicaSet): Rehearsal {
  return rehearsal(replicaSet, '', NO_OVERRIDES);
}

/** What the API server's refusals mean for one revision. */
export interface Refused {
  cause?: Cause;
  rehearse: Rehearsal[];
  /** The refusals that still stand in the way of something. */
  subjects: string[];
  deadline?: number;
}

/** What a revision has yet to write. */
interface Work {
  slots: Slot[];
  /** Pods to remove that have no slot. */
  leftovers: Pod[];
  /** The dry runs that its deletes wait for. */
  awaited: Rehearsal[];
}

/** Finds the refusal to report, and the dry runs to make now. */
export function reviewRefusals(
  observed: Observed,
  replicaSet: ReplicaSet,
  { slots, leftovers, awaited }: Work,
): Refused {
  const { refusalOf, isAccepted, now } = observed;
  const open = slots.filter(s => s.canStart && s.content !== 'current');
  const writes = [...nodeNames(open), ...leftovers.map(nodeNameOf)]
    .map(node => writeSubject(replicaSet, node))
    .filter(refusalOf);
  const needed = [
    ...awaited,
    ...open.flatMap(slot => {
      const each = rehearsalFor(observed, slot);
      const isInDoubt =
        refusalOf(each.subject) ??
        refusalOf(writeSubject(replicaSet, each.node));
      return isInDoubt ? [each] : [];
    }),
  ];
  const refused = orderBy(
    needed.filter(({ subject }) => refusalOf(subject)),
    ({ node }) => [node],
  );
  // Only the bare template tells its own fault from that of an override.
  const template = templateRehearsal(replicaSet);
  if (refused.length) needed.push(template);
  const rehearsals = new Map(needed.map(each => [each.subject, each]));
  const subjects = [...writes, ...rehearsals.keys()].filter(refusalOf);

  const ofTemplate = refused.length ? refusalOf(template.subject) : undefined;
  const [message] = [
    ...refused.map(
      ({ node, subject }) => `On ${node}: ${refusalOf(subject)?.message}`,
    ),
    ...writes.flatMap(subject => refusalOf(subject)?.message ?? []).sort(),
  ];
  const ofPod =
    message === undefined ? undefined : { reason: 'PodRefused', message };
  return {
    cause: ofTemplate
      ? { reason: TEMPLATE_REFUSED, message: ofTemplate.message }
      : ofPod,
    rehearse: [...rehearsals.values()]
      .filter(
        ({ subject }) =>
          !isAccepted(subject) && now >= (refusalOf(subject)?.retryAt ?? now),
      )
      .slice(0, MOST_REHEARSALS),
    subjects,
    deadline: nextDeadline(
      subjects.map(subject => refusalOf(subject)?.retryAt),
      now,
    ),
  };
}
