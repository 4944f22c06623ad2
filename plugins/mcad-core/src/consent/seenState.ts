// What a person had before them when they chose an action. The action is meant for that state only.
import type { RolloutView } from '../rollout/views/viewRollout';
import type { MemberView } from '../views/memberView';
import type { WrapperView } from '../views/wrapper/types';

/** What decides what an action on a wrapper costs. Counts and reasons that move by themselves are left out. */
export interface SeenWrapper {
  stage: string;
  attempts: number;
  priority: number;
  /** How many volume claims it has. */
  claims: number;
}

/** Where a roll-out's revision stood. */
export interface SeenRollout {
  state: string;
  /** The reason for which it is paused, stalled or failed, or `none`. */
  cause: string;
}

/** Where a hub's member stood. */
export interface SeenMember {
  stage: string;
}

/** The `seen` of an action on this wrapper. */
export function seenOfWrapper(view: WrapperView): SeenWrapper {
  const { stage, attempts, priority, claims } = view;
  return { stage, attempts, priority, claims: claims.length };
}

/** The `seen` of an action on this roll-out. */
export function seenOfRollout({ state, cause }: RolloutView): SeenRollout {
  return { state, cause: cause?.reason ?? 'none' };
}

/** The `seen` of an action on this member. */
export function seenOfMember({ stage }: Pick<MemberView, 'stage'>): SeenMember {
  return { stage };
}

type SeenFacts = Partial<SeenWrapper & SeenRollout & SeenMember>;

/** The weightiest first. */
const SUBJECTS: [keyof SeenFacts, string][] = [
  ['stage', 'it'],
  ['state', 'it'],
  ['cause', 'the cause'],
  ['attempts', 'the number of its attempts'],
  ['claims', 'the number of its volume claims'],
  ['priority', 'its priority'],
];

/** What has changed since a person looked, as a sentence. Undefined if nothing has. */
export function describeChange<Seen extends SeenFacts>(
  seen: Seen,
  current: Seen,
): string | undefined {
  const changed = SUBJECTS.find(([fact]) => seen[fact] !== current[fact]);
  if (!changed) return undefined;
  const [fact, subject] = changed;
  return `It has changed since you looked: ${subject} was ${seen[fact]}, and is now ${current[fact]}.`;
}
