import type { Pod } from '../../kube';
import type { Charge } from '../../quota/Ledger';
import type { Share } from '../room';
import type { QueueState } from '../state/QueueState';
import type { Holder, Tenant } from '../state/tenant';

/** How long past its grace period a pod still counts as going. We force our own sooner. */
const PATIENCE_MS = { removed: 15 * 60_000, orphaned: 60_000 };

/** Whoever writes a pod chooses its grace period. */
const LONGEST_DEPARTURE_MS = 15 * 60_000;

/** How long a victim with no pods may still make some, since its items are yet to be deleted. */
const LATE_PODS_MS = 10_000;

/** The room and quota that will be free without any further eviction. */
export class Departures {
  readonly shares: Share[] = [];
  readonly charges: Charge[] = [];
  /** When one of them stops counting as going. */
  until = Infinity;
  /** The winners whose victims are not gone yet. */
  readonly awaited = new Set<string>();
  private readonly pods = new Set<Pod>();
  private readonly holders = new Set<Holder>();

  /** `heldFor` gives the room that this pass has set aside for a holder's pods to come. */
  constructor(
    private readonly state: QueueState,
    private readonly heldFor: (holder: Holder) => readonly Share[],
    private readonly now: number,
  ) {
    const { tenants, pods, evictions, preempted } = state;
    for (const tenant of tenants.going) this.addIfGoing(tenant);
    for (const pod of pods.terminating) {
      if (this.isDue(pod, 0, PATIENCE_MS.orphaned)) this.addPod(pod);
    }
    for (const [uid, { by, time }] of preempted) {
      const live = tenants.get(uid)?.livePods ?? [];
      const isGoing = live.some(pod => this.pods.has(pod));
      if (isGoing || this.isAhead(Date.parse(time) + LATE_PODS_MS))
        this.awaited.add(by);
    }
    for (const [uid, { by }] of evictions) {
      this.awaited.add(by);
      const holder = tenants.holder(uid);
      if (holder) this.add(holder);
    }
  }

  get isEmpty(): boolean {
    return this.shares.length + this.charges.length === 0;
  }

  has(holder: Holder): boolean {
    return this.holders.has(holder);
  }

  /** The room that evicting a holder would add to these. */
  sharesOf(holder: Holder): Share[] {
    const bound = holder.livePods
      .filter(pod => !this.pods.has(pod))
      .flatMap(pod => this.state.nodes.shareOf(pod) ?? []);
    return [...bound, ...this.heldFor(holder)];
  }

  add(victim: Holder): void {
    this.holders.add(victim);
    this.charges.push(victim.charge);
    for (const pod of victim.livePods) this.addPod(pod);
    for (const share of this.heldFor(victim)) this.shares.push(share);
  }

  private addIfGoing({ going = 'orphaned', livePods, charge, since }: Tenant) {
    const due = livePods.filter(p => this.isDue(p, since, PATIENCE_MS[going]));
    for (const pod of due) this.addPod(pod);
    if (due.length === livePods.length) this.charges.push(charge);
  }

  private isDue({ metadata }: Pod, since: number, patience: number): boolean {
    const deadline = Date.parse(metadata.deletionTimestamp ?? '') || since;
    const askedAt =
      deadline - (metadata.deletionGracePeriodSeconds ?? 0) * 1000;
    return this.isAhead(
      Math.min(deadline + patience, askedAt + LONGEST_DEPARTURE_MS),
    );
  }

  private isAhead(time: number): boolean {
    if (time > this.now) this.until = Math.min(this.until, time);
    return time > this.now;
  }

  private addPod(pod: Pod): void {
    const share = !this.pods.has(pod) && this.state.nodes.shareOf(pod);
    this.pods.add(pod);
    if (share) this.shares.push(share);
  }
}
