// The members' part in one pass: which to try for a wrapper, in what order, and why none will do.
import {
  LEAVE_DATA_ANNOTATION,
  type MemberWait,
  type Waiting,
} from '../../appwrapper/api';
import { totalRequests, type Wrapper } from '../../appwrapper/model';
import { memoizeByObject } from '../../kube';
import { addResources, type Resources } from '../../placement';
import { NamespaceQuotas } from '../../queue/namespaceQuotas';
import type { QueueState } from '../../queue/state/QueueState';
import type { Holder } from '../../queue/state/tenant';
import { homeOf } from '../copies/keeping';
import { barOf } from './bars';
import type { Fleet } from './Fleet';
import { demandOn, pinned, type Demand } from './pinning';
import type { Site } from './Site';
import { waitOnFleet, type Answer } from './waitOnFleet';

const capacityOf = memoizeByObject((_pool: object) => ({
  version: -1,
  total: new Map() as Resources,
}));

export class FleetPass {
  /** When a member that turned a wrapper down may be tried again. */
  wakeAt = Infinity;
  /** What the members have admitted by themselves, and has no node yet. */
  readonly starting: Holder[] = [];
  private readonly sites: Site[];
  private readonly quotas = new Map<string | undefined, NamespaceQuotas>();

  constructor(
    private readonly fleet: Fleet,
    private readonly state: QueueState,
    private readonly now: number,
  ) {
    this.sites = fleet.sites();
    for (const { name, facts, own } of this.sites) {
      if (!facts.inSight) continue;
      const quotas = new NamespaceQuotas(
        facts.resourceQuotas(),
        own.namespaceUse,
      );
      this.quotas.set(name, quotas);
      for (const holder of own.tenants.starting) {
        quotas.chargePodsToCome(holder);
        this.starting.push({
          ...holder,
          unbound: pinned(name, holder.unbound),
        });
      }
    }
    for (const holder of state.tenants.starting) {
      this.quotas.get(fleet.memberOf(holder.wrapper))?.chargePodsToCome(holder);
    }
  }

  /** Its demand on each member that may take it, the best first. */
  demandsOf(wrapper: Wrapper): Demand[] {
    const demands = this.sites
      .filter(site => !this.bar(site, wrapper))
      .map(site => demandOn(site.name, wrapper))
      .filter(demand => !this.quotas.get(demand.member)?.obstacle(demand));
    const { policy } = this.fleet;
    if (policy === 'ordered' || demands.length < 2) return demands;
    const sign = policy === 'spread' ? 1 : -1;
    return demands
      .map(demand => ({ demand, score: sign * this.fullness(demand) }))
      .sort((a, b) => a.score - b.score)
      .map(({ demand }) => demand);
  }

  /** A wrapper has been admitted to a member, or has claimed room there. */
  charge(wrapper: Wrapper, demand: Demand): void {
    this.quotas.get(demand.member)?.charge(demand);
    if (demand.member) this.fleet.choose(wrapper, demand.member);
  }

  explain(wrapper: Wrapper): Waiting {
    const answers = this.sites.map(site => this.answer(site, wrapper));
    const home = homeOf(wrapper);
    if (
      !home ||
      this.sites.some(site => site.facts.clusterId === home.clusterId)
    )
      return waitOnFleet(answers);
    const name = home.member;
    const message = `The cluster that has the job's data is no member now. To start without that data, annotate the wrapper with ${LEAVE_DATA_ANNOTATION}=${name}.`;
    return waitOnFleet([
      { name, reason: 'RemovedWithData', message },
      ...answers.filter(each => each.name !== name),
    ]);
  }

  private answer(site: Site, wrapper: Wrapper): Answer {
    const { name } = site;
    const bar = this.bar(site, wrapper);
    if (bar) return { name, ...bar };
    const demand = demandOn(name, wrapper);
    const nodes = this.state.diagnosis.explain(demand);
    const isLasting = ['NeverFits', 'NoEligibleNode'].includes(nodes.reason);
    const waiting = isLasting
      ? nodes
      : (this.quotas.get(name)?.obstacle(demand) ?? nodes);
    const reason = waiting.reason as MemberWait['reason'];
    return { name, reason, message: waiting.message, waiting };
  }

  private bar(site: Site, wrapper: Wrapper) {
    const bar = barOf(site, wrapper, this.now);
    this.wakeAt = Math.min(this.wakeAt, bar?.until ?? Infinity);
    return bar;
  }

  /** The used share of the scarcest thing that it asks for, on the nodes that it may use. */
  private fullness({ podSets }: Demand): number {
    const { nodes } = this.state;
    const pool = nodes.poolOf(podSets);
    const capacity = capacityOf(pool);
    if (capacity.version !== nodes.version) {
      capacity.version = nodes.version;
      capacity.total = [...pool.members.keys()].reduce(
        (sum, room) => addResources(sum, room.allocatable),
        new Map<string, bigint>(),
      );
    }
    const shares = [...totalRequests(podSets)]
      .filter(([, amount]) => amount > 0n)
      .map(
        ([resource]) =>
          Number(pool.free.get(resource) ?? 0n) /
          Number(capacity.total.get(resource) || 1n),
      );
    return 1 - Math.min(1, ...shares);
  }
}
