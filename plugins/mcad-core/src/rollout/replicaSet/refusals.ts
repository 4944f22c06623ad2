// A refused write backs off on its own node. A dry run stands for every pod with the same overrides.
import type { Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { TEMPLATE_REFUSED } from '../api/names';
import type { Observed } from '../fleet/observe';
import { lacksPod, nodeNames, type Slot } from '../fleet/slots';
import { orderBy } from '../ordering';
import { NO_OVERRIDES } from '../pods/overrides';
import { nodeNameOf } from '../pods/podState';
import { nextDeadline } from '../snapshot';

/** A reconcile stays short, and the next one tries more. */
const MOST_DRY_RUNS = 16;

/** A pod to try in a dry run. */
export type PodDryRun = ReturnType<typeof dryRunOf>;

/** What a revision's writes on one node are remembered by. */
export function writeSubject({ metadata }: ReplicaSet, node = ''): string {
  return `${metadata.name}/node/${node}`;
}

/** Whether a revision must still wait after a refusal on this node. */
export function isBackingOff(
  { refusalOf, now }: Observed,
  replicaSet: ReplicaSet,
  node: string | undefined,
): boolean {
  return now < (refusalOf(writeSubject(replicaSet, node))?.retryAt ?? now);
}

/** By default that of the bare template. `node` is one that needs it, to name in a refusal. */
export function dryRunOf(
  { metadata }: ReplicaSet,
  node = '',
  overrides = NO_OVERRIDES,
) {
  return { subject: `${metadata.name}/pod/${overrides.hash}`, node, overrides };
}

/** The dry run of the pod that a slot should have. */
export function dryRunFor(observed: Observed, slot: Slot): PodDryRun {
  const { replicaSet, node, name } = slot;
  return dryRunOf(replicaSet, name, observed.overridesOn(replicaSet, node));
}

/**
 * Finds the refusal that a revision reports, and the dry runs to make now. `awaited` are those that
 * its deletes wait for, and `leftovers` the pods to remove that have no slot.
 */
export function reviewRefusals(
  observed: Observed,
  { replicaSet, slots }: { replicaSet: ReplicaSet; slots: Slot[] },
  awaited: PodDryRun[],
  leftovers: Pod[],
) {
  const { refusalOf, isAccepted, podRefusals, now } = observed;
  const open = podRefusals?.size ? slots.filter(lacksPod) : [];
  const writes = [...nodeNames(open), ...leftovers.map(nodeNameOf)]
    .map(node => writeSubject(replicaSet, node))
    .filter(refusalOf);
  const isInDoubt = ({ subject, node }: PodDryRun) =>
    refusalOf(subject) ?? refusalOf(writeSubject(replicaSet, node));
  const needed = [
    ...awaited,
    ...open.map(slot => dryRunFor(observed, slot)).filter(isInDoubt),
  ];
  const refused = needed.filter(({ subject }) => refusalOf(subject));
  // Only the bare template tells its own fault from that of an override.
  const template = dryRunOf(replicaSet);
  if (refused.length) needed.push(template);
  const bySubject = new Map(needed.map(each => [each.subject, each]));
  const subjects = [...writes, ...bySubject.keys()].filter(refusalOf);
  const retryAt = (subject: string) => refusalOf(subject)?.retryAt ?? now;

  const [first] = orderBy(refused, ({ node }) => [node]);
  const ofTemplate = first && refusalOf(template.subject)?.message;
  const ofPod = first
    ? `On ${first.node}: ${refusalOf(first.subject)?.message}`
    : writes.map(subject => refusalOf(subject)?.message).sort()[0];
  const reason = ofTemplate === undefined ? 'PodRefused' : TEMPLATE_REFUSED;
  const message = ofTemplate ?? ofPod;
  return {
    refusal: message === undefined ? undefined : { reason, message },
    dryRuns: [...bySubject.values()]
      .filter(({ subject }) => !isAccepted(subject) && now >= retryAt(subject))
      .slice(0, MOST_DRY_RUNS),
    /** The refusals that are still in the way of something. */
    subjects,
    retryAt: nextDeadline(now, subjects.map(retryAt)),
  };
}
