// The members, as the one planner sees them.
import type { AppWrapper } from '../../appwrapper/api';
import type { Wrapper } from '../../appwrapper/model';
import { keyOf } from '../../kube';
import type { Changes, QueueState } from '../../queue/state/QueueState';
import type { Holder } from '../../queue/state/tenant';
import { CLUSTERS_ANNOTATION } from '../api';
import { homeOf } from '../copies/keeping';
import { pinned } from './pinning';
import { Site, type MemberFacts } from './Site';

/** Which of the members with room gets a wrapper. */
export type PlacementPolicy = 'spread' | 'pack' | 'ordered';

/** Makes a `QueuePlanner` place wrappers on members, when it is in its context. */
export class Fleet {
  private readonly byName = new Map<string, Site>();
  private departed: Site[] = [];
  /** For the very versions that were admitted. */
  private readonly chosen = new WeakMap<AppWrapper, string>();
  private state?: QueueState;

  constructor(
    readonly hubId: string,
    readonly policy: PlacementPolicy,
  ) {}

  /** Adds a member, or replaces what is known of it. */
  setMember(facts: MemberFacts): Site {
    const { name } = facts.object.metadata;
    const site = this.byName.get(name) ?? new Site(name, facts, this.hubId);
    site.facts = facts;
    this.byName.set(name, site);
    return site;
  }

  removeMember(name: string): void {
    const site = this.byName.get(name);
    if (!site) return;
    site.clear();
    this.byName.delete(name);
    this.departed.push(site);
  }

  /** By `spec.order`, and then by name. */
  sites(): Site[] {
    const orderOf = ({ facts }: Site) => facts.object.spec.order ?? 0;
    return [...this.byName.values()].sort(
      (a, b) => orderOf(a) - orderOf(b) || (a.name < b.name ? -1 : 1),
    );
  }

  /** Where a wrapper runs, or where a pass has just decided that it will. */
  memberOf({ record, object }: Wrapper): string | undefined {
    return record.placement?.member ?? this.chosen.get(object);
  }

  choose({ object }: Wrapper, member: string): void {
    this.chosen.set(object, member);
  }

  /** Puts the members' nodes and pods in the place of the hub's own. */
  handOver(changes: Changes, state: QueueState, now: number): void {
    changes.nodes.clear();
    changes.pods.clear();
    for (const site of [...this.departed, ...this.byName.values()]) {
      if (state !== this.state) site.repeat();
      site.handOver(changes, now);
      const { changedNames } = site;
      for (const { wrapper } of (changedNames.size && state.line?.all()) || [])
        if (changedNames.has(keyOf(wrapper.object))) state.touch(wrapper.uid);
      changedNames.clear();
    }
    this.departed = [];
    this.state = state;
  }

  /** Work that was deployed on the hub itself, before it became one, takes no member's room. */
  pin(holder: Holder): Holder {
    const member = this.memberOf(holder.wrapper) ?? '';
    return { ...holder, unbound: pinned(member, holder.unbound) };
  }

  /** Equal for wrappers to which every member would say the same. */
  kinshipOf(wrapper: Wrapper): string {
    const { uid, namespace, object, items, record } = wrapper;
    const isAlone =
      record.refusals ||
      [...this.byName.values()].some(site => site.hasWrapperLike(object));
    return JSON.stringify([
      namespace,
      object.spec.schedulingSpec?.clusterScheduling,
      object.metadata.annotations?.[CLUSTERS_ANNOTATION],
      items.map(({ manifest }) => manifest.apiVersion + manifest.kind),
      homeOf(wrapper),
      isAlone && uid,
    ]);
  }
}
