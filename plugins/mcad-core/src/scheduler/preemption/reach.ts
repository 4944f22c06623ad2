// A workload's rights, and the work that they reach.
import type { QuotaRequest } from '../limits/quotaTree';
import { Freed } from '../snapshot/Freed';
import type { Snapshot } from '../snapshot/Snapshot';
import type { Destination, EquivalenceClass } from '../workload';
import { claimsOf } from './fairClaims';
import { isGuaranteed } from './guarantee';
import { ownersOf, type PreemptionRights } from './rights';
import { prospectsOf, survey } from './survey';

/** The rights of a request but for its priority. Many requests have the same. */
function standingOf(snapshot: Snapshot, request: QuotaRequest) {
  const { soon, standings } = snapshot.ask(survey, snapshot);
  return standings.intern({
    leaves: request.leaves,
    resources: [...request.amounts.keys()],
    owners: ownersOf(soon, request),
    claims: claimsOf(snapshot, soon, request).filter(each =>
      snapshot.ask(prospectsOf, snapshot).isWorthMaking(each),
    ),
  });
}

const byPriority = () => new Map<number | string, PreemptionRights>();

/** Whom these rights reach, and what would be free without them and those that are leaving. */
export function reachOf(snapshot: Snapshot, rights: PreemptionRights) {
  const { leaving, soon } = snapshot.ask(survey, snapshot);
  const candidates = snapshot.ask(prospectsOf, snapshot).inReachOf(rights);
  const freed = candidates.length
    ? new Freed(snapshot, [...leaving, ...candidates])
    : soon;
  return { candidates, freed };
}

/** The same without those that have their guaranteed run time. */
export function reachNow(snapshot: Snapshot, rights: PreemptionRights) {
  const all = snapshot.ask(reachOf, rights);
  const candidates = all.candidates.filter(
    each => !isGuaranteed(snapshot, each),
  );
  if (candidates.length === all.candidates.length) return all;
  const { leaving } = snapshot.ask(survey, snapshot);
  return {
    candidates,
    freed: new Freed(snapshot, [...leaving, ...candidates]),
  };
}

export function rightsAt(
  snapshot: Snapshot,
  { priority, ofPods }: EquivalenceClass,
  { quota }: Destination,
): PreemptionRights {
  const standing = snapshot.ask(standingOf, quota);
  const shared = snapshot.ask(byPriority, standing);
  const key = ofPods ? `${priority} ${ofPods}` : priority;
  const rights = shared.get(key) ?? { ...standing, priority, ofPods, snapshot };
  shared.set(key, rights);
  return rights;
}
