// What each action would do now, and to how many nodes.
import type { RolloutAction } from '../actions/rolloutActions';
import { countNodes } from '../wording';
import type { RolloutView } from './viewRollout';

const nameOf = ({ latestRevision }: RolloutView) =>
  `revision ${latestRevision}`;
const latestOf = ({ revisions, latestRevision }: RolloutView) =>
  revisions.find(({ number }) => number === latestRevision);
const canaryNodes = ({ canary }: RolloutView) =>
  countNodes(canary?.nodes.length ?? 0);
const lacking = ({ counts }: RolloutView) =>
  countNodes(counts.desired - counts.upToDate);

const replaces = ({ onDelete }: RolloutView, nodes: string) =>
  `replaces the agent on ${nodes}${onDelete ? ', each when its pod is deleted' : ''}`;

const toTheFleet = (view: RolloutView) =>
  `${nameOf(view)} goes to the whole fleet, and ${replaces(view, `${lacking(view)} of ${view.counts.desired}`)}`;

/** Undefined unless its canary has failed. */
function yetToRollBack(view: RolloutView) {
  const latest = latestOf(view);
  return latest?.role === 'failed'
    ? countNodes(latest.pods?.current ?? 0)
    : undefined;
}

function pause(view: RolloutView): string {
  if (view.canary) {
    return `The canary stays on its ${canaryNodes(view)}, and its clock stops. It can still fail.`;
  }
  const failed = yetToRollBack(view);
  return failed
    ? `The roll-back stops, with ${nameOf(view)} still on ${failed}.`
    : `The update stops, with ${lacking(view)} still to get ${nameOf(view)}. The pause ends when another revision becomes the active one.`;
}

function resume(view: RolloutView): string {
  if (view.canary) {
    const automatic = view.cause
      ? ' If it was paused automatically, that will not happen again for this revision; it can still fail.'
      : '';
    return `The canary goes on, on its ${canaryNodes(view)}.${automatic}`;
  }
  const failed = yetToRollBack(view);
  return failed
    ? `The roll-back goes on, and replaces the agent on ${failed}.`
    : `The update goes on, and ${replaces(view, lacking(view))}.`;
}

function advance(view: RolloutView): string {
  const next = view.waves?.find(({ state }) => state === 'to come');
  const once = 'Once its pods are ready and its verdicts pass';
  if (!next) return `This is the last wave. ${once}, ${toTheFleet(view)}.`;
  const { nextWaveNodes: all } = view;
  const added = Math.max(0, (all ?? 0) - (view.canary?.nodes.length ?? 0));
  const more =
    all === undefined
      ? ''
      : `: it ${replaces(view, countNodes(added))}, for ${all} in all`;
  return `This wave is approved. ${once}, wave ${next.number} starts${more}.`;
}

function promote(view: RolloutView): string {
  const doubt =
    view.canary?.clockRunning || view.unattended
      ? ''
      : ' The canary is paused or not ready.';
  return `The canary ends, and ${toTheFleet(view)}.${doubt}`;
}

function fail(view: RolloutView): string {
  const active = view.revisions.find(({ role }) => role === 'active');
  const good = active ? `revision ${active.number}` : 'the active revision';
  return `The canary ends, and ${good} comes back on ${canaryNodes(view)}. The spec stays as it is, and a retry starts the canary again.`;
}

function retry(view: RolloutView): string {
  if (latestOf(view)?.role === 'active') {
    return `The update goes on with the template that failed, and ${replaces(view, lacking(view))}.`;
  }
  const { nextWaveNodes } = view;
  const first =
    nextWaveNodes === undefined
      ? ''
      : `, first on ${countNodes(nextWaveNodes)}`;
  return `The template that failed is tried again, as a new revision${first}.`;
}

const WORDS: Record<RolloutAction, (view: RolloutView) => string> = {
  pause,
  resume,
  advance,
  promote,
  fail,
  retry,
  freeze: ({ counts }) =>
    `No pod is created or deleted on its ${countNodes(counts.desired)} or on a new one, whatever is applied.`,
  unfreeze: view =>
    `Pods are created and deleted again. ${lacking(view)} of ${view.counts.desired} lack the present template.`,
};

/** What an action would do, for the terminal and the portal. */
export function describeAction(view: RolloutView, action: RolloutAction) {
  return WORDS[action](view);
}
