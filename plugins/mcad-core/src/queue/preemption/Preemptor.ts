// Finds what would have to give way for a wrapper that does not fit.
import { isEvictable, type Eviction } from '../../appwrapper/lifecycle';
import type { PodSet } from '../../appwrapper/model';
import type { QuotaNode } from '../../quota/forest';
import { Ledger, type Charge } from '../../quota/Ledger';
import { Rights, type Ground } from '../../quota/rights';
import { Vacancy } from '../room';
import type { Waiter } from '../state/Line';
import type { QueueState } from '../state/QueueState';
import type { Holder } from '../state/tenant';
import type { Contender } from '../turns';
import { chooseVictims } from './chooseVictims';
import type { Departures } from './Departures';
import { Trial, type Candidate } from './Trial';

export interface Victim {
  holder: Holder;
  eviction: Eviction;
}

/** Without `victims` no set makes room. With none, the pods that are leaving anyway do. */
export interface Finding {
  victims?: Victim[];
  /** The answer rests on this wrapper's own past, and says nothing of its kin. */
  isPersonal?: boolean;
}

/** It names nothing of another team's. The view adds the quota node for those who may see it. */
function describeGround(
  ground: Ground,
  winner: Waiter,
  victim: Holder,
): string {
  const { wrapper, ownPriority } = winner;
  const whom =
    wrapper.namespace === victim.wrapper.namespace
      ? `"${wrapper.name}"`
      : 'a wrapper in another namespace';
  const { owner } = ground;
  return owner
    ? `Preempted for ${whom}: it ran on borrowed quota, which its owner in the quota tree "${owner.tree.name}" needs back.`
    : `Preempted for ${whom}, whose priority is ${ownPriority} against its own ${victim.priority}.`;
}

/** Those that it has made room for are safe from it, unless its priority has risen since. */
function benefactorsOf({ wrapper, ownPriority }: Waiter): Set<string> {
  const past = wrapper.record.preemptions ?? [];
  return new Set(past.filter(p => ownPriority <= p.priority).map(p => p.by));
}

/** Priorities and reclaims can form a ring, in which each evicts the next for ever. */
function goesInCircles({ uid, wrapper }: Waiter, victim: Holder): boolean {
  if ((wrapper.record.preemptions?.length ?? 0) < 2) return false;
  const earlier = victim.wrapper.record.preemptions?.filter(
    ({ by, cause }) => by === uid && cause === 'Priority',
  );
  return (earlier?.length ?? 0) >= 2;
}

/** The cluster keeps turning it down for a cause that we cannot see, and would do so again. */
function hasWastedRoom({ wrapper }: Waiter): boolean {
  const { setback } = wrapper.record;
  const isUnedited = setback?.generation === wrapper.object.metadata.generation;
  return isUnedited && (setback?.count ?? 0) >= 2;
}

const isChargedTo = ({ charge }: Holder, limits: readonly QuotaNode[]) =>
  charge.leaves.some(({ path }) => limits.some(node => path.includes(node)));

interface Power {
  rights: Rights;
  holders: Holder[];
}

export class Preemptor {
  /** The use that there will be once all that is leaving has left. */
  private readonly soon: Ledger;
  /** Whom each lane may evict with each set of rights, until the use changes. */
  private readonly reach = new Map<string, Holder[]>();
  /** The same by the likeness of a charge and by priority, which is quicker to look up. */
  private readonly powers = new Map<object, Map<number, Power>>();

  /** `ledger` is the pass's own, with its admissions so far. */
  constructor(
    private readonly state: QueueState,
    ledger: Ledger,
    readonly departures: Departures,
  ) {
    this.soon = ledger.copy();
    for (const charge of departures.charges) this.soon.add(charge, -1);
  }

  /** Follows the pass's later admissions and claims. */
  charge(charge: Charge): void {
    this.soon.add(charge, 1);
    this.forgetReach();
  }

  condemn(victim: Holder): void {
    this.departures.add(victim);
    this.soon.add(victim.charge, -1);
    this.forgetReach();
  }

  /** True when nothing is leaving, and it may evict nobody. */
  hasNothingFor(winner: Contender): boolean {
    return (
      this.departures.isEmpty &&
      !winner.hasClaim &&
      this.powerOf(winner).holders.length === 0
    );
  }

  find(winner: Contender, podSets: readonly PodSet[]): Finding {
    const { departures, soon } = this;
    const { rights, holders } = this.powerOf(winner);
    const ledger = new Ledger(soon);
    const vacancy = new Vacancy(this.state.room, podSets);
    vacancy.vacate(departures.shares);
    const trial = new Trial(vacancy, ledger, rights, winner.kin.charge);
    if (trial.fits()) return { victims: [] };

    if (hasWastedRoom(winner)) return { isPersonal: true };
    const safe = benefactorsOf(winner);
    const allowed = holders.filter(
      holder => !safe.has(holder.uid) && !goesInCircles(winner, holder),
    );
    const chosen = chooseVictims(trial, this.useful(allowed, trial));
    return {
      victims: chosen?.flatMap(each => this.evict(each, winner, trial)),
      isPersonal: allowed.length < holders.length,
    };
  }

  private powerOf({ kin, ownPriority }: Contender): Power {
    const { charge, lane } = kin;
    const likeness = charge.likeness ?? charge;
    let byPriority = this.powers.get(likeness);
    if (!byPriority) this.powers.set(likeness, (byPriority = new Map()));
    const known = byPriority.get(ownPriority);
    if (known) return known;
    const rights = new Rights(this.soon, charge, ownPriority);
    const key = `${lane}|${rights.key}`;
    const holders = this.reach.get(key) ?? this.evictable(rights, this.soon);
    this.reach.set(key, holders);
    byPriority.set(ownPriority, { rights, holders });
    return { rights, holders };
  }

  /** Those who have found nobody get their next look in the next pass. */
  private forgetReach(): void {
    this.powers.clear();
    for (const [key, holders] of this.reach) {
      if (holders.length > 0) this.reach.delete(key);
    }
  }

  private evictable(rights: Rights, ledger: Ledger): Holder[] {
    const { tenants, sidelined } = this.state;
    const reached: Holder[][] = [];
    for (const lane of tenants.holders.values()) {
      for (const [priority, peers] of lane)
        reached.push(rights.mayReach(peers, priority, ledger));
    }
    return reached
      .flat()
      .filter(
        holder =>
          !this.departures.has(holder) &&
          !sidelined.has(holder.uid) &&
          isEvictable(holder.wrapper),
      );
  }

  /** Those on a node that the winner may use, or under a limit that it exceeds. */
  private useful(holders: Holder[], trial: Trial): Candidate[] {
    const { limitsExceeded, vacancy } = trial;
    const lacksNodes = !vacancy.fits();
    return holders
      .map(holder => ({ holder, shares: this.departures.sharesOf(holder) }))
      .filter(
        ({ holder, shares }) =>
          isChargedTo(holder, limitsExceeded) ||
          (lacksNodes && shares.some(({ room }) => vacancy.mayUse(room))),
      );
  }

  private evict(candidate: Candidate, winner: Waiter, trial: Trial) {
    const { holder } = candidate;
    const ground = trial.groundAgainst(holder);
    trial.takeOut(candidate);
    if (!ground) return [];
    const eviction: Eviction = {
      cause: ground.cause,
      by: winner.uid,
      owner: ground.owner?.name,
      priority: holder.priority,
      message: describeGround(ground, winner, holder),
    };
    return { holder, eviction };
  }
}
