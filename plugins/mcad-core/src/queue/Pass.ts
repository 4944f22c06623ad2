// One pass over the queue: named steps, in the order that `run` calls them.
import type { Waiting } from '../appwrapper/api';
import { avoiding, type Wrapper } from '../appwrapper/model';
import { FleetPass } from '../clusters/fleet/FleetPass';
import type { Demand } from '../clusters/fleet/pinning';
import { NamespaceQuotas } from './namespaceQuotas';
import { PassLedger } from './PassLedger';
import { cheapestClaim, type Claim } from './preemption/cheapestClaim';
import { Departures } from './preemption/Departures';
import { Preemptor, type Victim } from './preemption/Preemptor';
import { comesLate, Promised } from './Promised';
import type { Way } from './reservation/Gate';
import { Reserver } from './reservation/Reserver';
import type { Reservation } from './reservation/types';
import { pauseOf } from './setbacks';
import type { Kin, Waiter } from './state/Line';
import type { QueueState } from './state/QueueState';
import { contends, takeTurns, type Contender, type Referee } from './turns';
import { without } from './without';

/** Ageing changes places in line even when nothing else does. */
const AGEING_PERIOD_MS = 10_000;

const PREEMPTING: Waiting = {
  reason: 'Preempting',
  message:
    'Other work is being stopped to make room. That room is held for it, and it starts when their pods are gone.',
};

export class Pass implements Referee {
  readonly admitted: Contender[] = [];
  readonly preemptions: { winner: Waiter; victims: Victim[] }[] = [];
  /** The state's, with this pass's admissions and claims. */
  readonly ledger: PassLedger;
  reservation?: Reservation;
  hasClaims = false;
  wakeAt = Infinity;
  private readonly byShape = new Map<object, Waiting>();
  private readonly tooLarge = new Set<string>();
  private readonly quotas: NamespaceQuotas;
  /** Only on a hub. */
  private readonly members?: FleetPass;
  private promised?: Promised;
  private preemptor?: Preemptor;
  private isPreempting = false;
  private reserver!: Reserver;
  /** Whether each shape fits, until more room is taken. */
  private readonly fitting = new Map<object | string, boolean>();

  constructor(
    private readonly state: QueueState,
    private readonly now: number,
  ) {
    const { context, namespaceUse, tenants } = state;
    const { fleet, settings } = context;
    const isOurs = settings.admitBy !== 'external' && !fleet;
    this.members = fleet && new FleetPass(fleet, state, now);
    this.ledger = new PassLedger(tenants.ledger);
    this.quotas = new NamespaceQuotas(
      isOurs ? context.resourceQuotas : [],
      namespaceUse,
    );
  }

  /** Calls `tell` for each wrapper that goes on waiting. Returns those in line, in order. */
  run(tell: (waiter: Waiter, waiting: Waiting) => void): Waiter[] {
    const waiters = this.state.line.inOrder(this.now);
    if (this.state.line.hasAgeing) this.wakeBy(this.now + AGEING_PERIOD_MS);
    for (const waiter of this.state.line.unusual) this.prepare(waiter);
    this.reserver = this.reserverFor(this.keepPromises());
    this.reserver.resume(waiters);
    for (const round of this.reserver.rounds(waiters)) takeTurns(round, this);
    this.reservation = this.reserver.close();
    this.wakeBy(this.reserver.wakeAt);
    // Comes last, so that the next pass over the same cluster finds the same causes.
    const outOfLine: Waiter[] = [];
    for (const waiter of this.state.line.asAdded()) {
      const waiting = waiter.isServed && this.reasonFor(waiter);
      if (waiting) tell(waiter, waiting);
      if (!waiting || !waiter.kin) outOfLine.push(waiter);
    }
    this.wakeBy(this.members?.wakeAt ?? Infinity);
    return without(waiters, outOfLine);
  }

  hasChance(contender: Contender): boolean {
    return (
      this.fits(contender.kin, contender.wrapper) ||
      this.findClaim(contender) !== undefined
    );
  }

  judge(contender: Contender): void {
    if (this.isRefused(contender)) return;
    // A victim's pod that has no node yet takes no room, but may get the winner's.
    const awaitsVictims =
      contender.hasClaim &&
      this.preemption().departures.awaited.has(contender.uid);
    if (this.makesWay(contender)) return;
    if (!awaitsVictims && this.admit(contender)) return;
    const claim = this.findClaim(contender);
    if (claim) this.claim(contender, claim);
    else this.reserver.consider(contender);
  }

  private fits(kin: Kin, wrapper = kin.example): boolean {
    if (!this.isWithinQuotas(kin)) return false;
    return this.members
      ? this.demandsOf(wrapper).some(each => this.fitsNodes(each.shape, each))
      : this.fitsNodes(kin.shape, wrapper);
  }

  private fitsNodes(shape: object | string, demand: Demand): boolean {
    let fits = this.fitting.get(shape);
    if (fits === undefined) {
      fits = this.state.room.fits(this.podSetsOf(demand));
      this.fitting.set(shape, fits);
    }
    return fits;
  }

  private reserverFor(promised: Promised): Reserver {
    const { state, ledger, quotas, now } = this;
    return new Reserver(
      { state, ledger, quotas, promised, now },
      {
        podSetsOf: ({ wrapper }) => this.podSetsOf(wrapper),
        fits: kin => this.fits(kin),
        obstacleOf: kin => this.obstacleOf(kin, kin.example),
      },
    );
  }

  /** The scheduler could put a victim straight back where its winner is to go. */
  private makesWay({ wrapper, hasClaim }: Contender): boolean {
    if (hasClaim || !this.isPreempting) return false;
    const winner = wrapper.record.preemptions?.at(-1)?.by;
    return (
      this.podSetsOf(wrapper).length > 0 &&
      this.state.line.get(winner ?? '')?.outcome === PREEMPTING
    );
  }

  private prepare(waiter: Waiter): void {
    if (!contends(waiter)) return;
    if (waiter.hasClaim) this.hasClaims = true;
    if (!waiter.mayBePaused) return;
    // Their own pods are gone by now, so all of them see the same cluster.
    const digest = () => this.state.nodes.fingerprint.value;
    const pause = pauseOf(waiter.wrapper, digest, this.now);
    if (!pause) return;
    waiter.outcome = pause.waiting;
    this.wakeBy(pause.until);
  }

  private keepPromises(): Promised {
    const { room, tenants } = this.state;
    const starting = [...tenants.starting, ...(this.members?.starting ?? [])];
    this.promised = new Promised(room, starting, this.now);
    this.wakeBy(this.promised.wakeAt);
    for (const holder of tenants.starting) this.quotas.chargePodsToCome(holder);
    return this.promised;
  }

  /** On a hub, a wrapper is tried member by member. */
  private demandsOf(wrapper: Wrapper): Demand[] {
    return this.members?.demandsOf(wrapper) ?? [wrapper];
  }

  /** The pods that must find a node before their wrapper is admitted. */
  private podSetsOf({ podSets }: Demand, way?: Way) {
    return this.state.context.settings.admitBy === 'capacity'
      ? avoiding(podSets, way?.backfill?.avoidNodes)
      : [];
  }

  /** Room only shrinks during a pass, so a misfit's kin are skipped. */
  isRefused(contender: Contender): boolean {
    const { kin, ownPriority, hasClaim } = contender;
    if (kin.pass !== this.state.passes) {
      kin.pass = this.state.passes;
      kin.refusedUpTo = undefined;
      kin.waiting = undefined;
      kin.boundBy = undefined;
      kin.keptBackBy = undefined;
    }
    if (this.reserver.wants(contender)) return false;
    const isHopeless =
      ownPriority <= (kin.refusedUpTo ?? -Infinity) && !hasClaim;
    return isHopeless || this.reserver.keepsBack(contender);
  }

  private isWithinQuotas({ example, charge }: Kin): boolean {
    return (
      this.ledger.limitsExceeded(charge).length === 0 &&
      !this.quotas.obstacle(example)
    );
  }

  private admit(contender: Contender): boolean {
    const { wrapper, kin } = contender;
    const way = this.reserver.wayIn(contender);
    if (!way || this.tooLarge.has(wrapper.shape) || !this.isWithinQuotas(kin)) {
      return false;
    }
    const late = comesLate(wrapper, this.now);
    const demand = this.demandsOf(wrapper).find(each =>
      this.take(each, way, late),
    );
    if (!demand) return false;
    this.charge(contender, demand, 'admitted');
    contender.backfill = way.backfill;
    this.reserver.note(contender, way);
    this.admitted.push(contender);
    return true;
  }

  private take(demand: Demand, way: Way, late: boolean): boolean {
    if (this.tooLarge.has(demand.shape)) return false;
    if (this.state.room.take(this.podSetsOf(demand, way), late)) return true;
    this.tooLarge.add(demand.shape);
    return false;
  }

  private charge(
    contender: Contender,
    demand: Demand,
    outcome: Waiter['outcome'],
  ): void {
    this.members?.charge(contender.wrapper, demand);
    this.ledger.add(contender.kin.charge, 1);
    this.preemptor?.charge(contender.kin.charge);
    this.quotas.charge(contender.wrapper);
    this.fitting.clear();
    contender.outcome = outcome;
  }

  /** Notes a failure with the kin. Nobody is evicted for room in a ResourceQuota. */
  private findClaim(contender: Contender): (Claim & { way: Way }) | undefined {
    const { wrapper, kin } = contender;
    const way =
      this.state.context.settings.preemption &&
      !this.quotas.obstacle(wrapper) &&
      this.reserver.wayToPreempt(contender);
    if (!way) {
      this.refuse(kin, Infinity);
      return undefined;
    }
    if (this.preemption().hasNothingFor(contender)) {
      this.refuse(kin, contender.ownPriority);
      return undefined;
    }
    const findings = this.demandsOf(wrapper).map(demand => ({
      demand,
      ...this.preemption().find(contender, this.podSetsOf(demand, way)),
    }));
    const claim = cheapestClaim(findings);
    if (!claim && !findings.some(({ isPersonal }) => isPersonal)) {
      this.refuse(kin, contender.ownPriority);
    }
    return claim && { ...claim, way };
  }

  private refuse(kin: Kin, upTo: number): void {
    if (!this.reserver.hasKeptBack(kin))
      kin.refusedUpTo = Math.max(kin.refusedUpTo ?? upTo, upTo);
  }

  private preemption(): Preemptor {
    const { state, ledger, promised, now } = this;
    this.preemptor ??= new Preemptor(
      state,
      ledger,
      new Departures(state, holder => promised?.sharesOf(holder) ?? [], now),
    );
    return this.preemptor;
  }

  /** Holds the room that the victims, and the pods that are leaving anyway, will free. */
  private claim(
    winner: Contender,
    { demand, victims, way }: Claim & { way: Way },
  ): void {
    const { room } = this.state;
    const preemptor = this.preemption();
    const { departures } = preemptor;
    const isPreempting = victims.length > 0 || winner.hasClaim;
    this.isPreempting ||= isPreempting;
    const reason = isPreempting
      ? PREEMPTING
      : this.obstacleOf(winner.kin, winner.wrapper);
    for (const { holder } of victims) preemptor.condemn(holder);
    const podSets = this.podSetsOf(demand, way);
    room.holdAfter(departures.shares, podSets);
    this.charge(winner, demand, reason);
    this.reserver.note(winner, way);
    this.wakeBy(departures.until);
    if (victims.length > 0) this.preemptions.push({ winner, victims });
  }

  private reasonFor(waiter: Waiter): Waiting | undefined {
    const { kin, outcome } = waiter;
    if (!kin) return waiter.barred;
    if (outcome) {
      waiter.outcome = undefined;
      return outcome === 'admitted' ? undefined : outcome;
    }
    kin.waiting ??=
      this.reserver.reasonFor(kin) ??
      this.obstacleOf(kin, waiter.wrapper, this.byShape);
    return this.reserver.steady(waiter as Contender, kin.waiting);
  }

  /** What can never be mended is said first. */
  private obstacleOf(
    { charge, shape }: Kin,
    example: Wrapper,
    byShape?: Map<object, Waiting>,
  ): Waiting {
    const quota = this.quotas.obstacle(example) ?? this.ledger.obstacle(charge);
    const needsNodes = this.members ?? this.podSetsOf(example).length > 0;
    if (quota && (quota.reason === 'NeverFits' || !needsNodes)) return quota;
    const nodes =
      this.members?.explain(example) ??
      byShape?.get(shape) ??
      this.state.diagnosis.explain(example);
    byShape?.set(shape, nodes);
    const isLasting = ['NeverFits', 'NoEligibleNode'].includes(nodes.reason);
    return isLasting ? nodes : (quota ?? nodes);
  }

  private wakeBy(time: number): void {
    if (time > this.now) this.wakeAt = Math.min(this.wakeAt, time);
  }
}
