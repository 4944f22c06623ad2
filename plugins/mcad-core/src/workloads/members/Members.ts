// A hub's members: more places for the one scheduler to assign to.
import type { AppWrapper } from '../../appwrapper/api';
import {
  podKeyOfWrapper,
  readWrapper,
  type Wrapper,
} from '../../appwrapper/model';
import type { MemberCluster, MemberState } from '../../clusters/api';
import { isCopyFrom } from '../../clusters/copies/copy';
import { hubsOf, isFormerCopyOf } from '../../clusters/copies/formerCopies';
import { isAnyCopyOf, isShelved } from '../../clusters/copies/keeping';
import {
  apiVersionOf,
  keyOf,
  RESOURCE_CLAIMS,
  type ResourceQuota,
} from '../../kube';
import type { ClusterPolicy } from '../../scheduler';
import { ClusterState } from '../ClusterState';

/** What the hub knows of a member, besides its nodes, pods and wrappers. */
export interface MemberFacts {
  object: MemberCluster;
  state: MemberState;
  unreachableSince?: string;
  clusterId?: string;
  queueStatusUid?: string;
  /** What the hub holds of it is current. */
  inSight: boolean;
  hasNamespace(name: string): boolean;
  /** Whether it serves this kind, in namespaces. */
  serves(kind: { apiVersion: string; kind: string }): boolean;
  resourceQuotas(): readonly ResourceQuota[];
}

/** One member's contents. */
export class MemberContents extends ClusterState {
  /** Those that its own queue has admitted, by the key of their pods. */
  readonly ownWrappers = new Map<string, Wrapper>();
  /** The names that have been taken or given up since the hub last looked. */
  readonly changedNames = new Set<string>();
  /** By `namespace/name`. */
  private readonly wrappers = new Map<string, AppWrapper>();

  constructor(
    public facts: MemberFacts,
    private readonly hubId: string,
  ) {
    super(facts.object.metadata.name);
  }

  noteWrapper(key: string, current: AppWrapper | undefined): void {
    const previous = this.wrappers.get(key);
    if (current) this.wrappers.set(key, current);
    else this.wrappers.delete(key);
    if (!previous || !current) this.changedNames.add(key);
    for (const object of [previous, current]) {
      // The hub counts its own copies, and what waits on the member takes nothing yet.
      if (!object || isCopyFrom(this.hubId, object)) continue;
      const wrapper = readWrapper(object);
      const podKey = podKeyOfWrapper(wrapper);
      this.devices.readers.delete(wrapper.uid);
      if (object === current && wrapper.record.phase !== 'Queued')
        this.ownWrappers.set(podKey, wrapper);
      else this.ownWrappers.delete(podKey);
      this.groups.stale.add(podKey);
    }
  }

  override reviewDevices() {
    const apiVersion = apiVersionOf(RESOURCE_CLAIMS);
    if (this.facts.serves({ apiVersion, kind: RESOURCE_CLAIMS.kind }))
      this.devices.noteServed();
    return super.reviewDevices();
  }

  override markAllStale(): void {
    super.markAllStale();
    for (const key of this.ownWrappers.keys()) this.groups.stale.add(key);
  }

  /** Forgets all its contents. */
  clear(): void {
    for (const name of this.nodes.keys()) this.noteNode(name, undefined);
    for (const uid of this.pods.keys()) this.notePod(uid, undefined);
    for (const key of this.wrappers.keys()) this.noteWrapper(key, undefined);
    this.devices.clear();
  }

  hasNamesake({ object }: Wrapper): boolean {
    return this.wrappers.has(keyOf(object));
  }

  hasFormerCopy(wrapper: Wrapper): boolean {
    const namesake = this.wrappers.get(keyOf(wrapper.object));
    const hubs = [this.hubId, ...hubsOf(this.facts.object)];
    return !!namesake && isFormerCopyOf(wrapper, hubs, namesake);
  }

  /** Its own shelved copy is not in its way. */
  isNameTaken(wrapper: Wrapper): boolean {
    const namesake = this.wrappers.get(keyOf(wrapper.object));
    return (
      !!namesake &&
      !(isAnyCopyOf(wrapper, this.hubId, namesake) && isShelved(namesake))
    );
  }
}

const bearingOf = ({
  object: { metadata, spec },
  state,
  clusterId,
}: MemberFacts) =>
  JSON.stringify([
    spec,
    metadata.labels,
    metadata.annotations,
    metadata.deletionTimestamp,
    state,
    clusterId,
  ]);

/** Makes a `Queue` assign wrappers to members, when it is in its context. */
export class Members {
  /** Counts the changes to what decides which members may take a wrapper. */
  version = 0;
  /** Told of each member that comes or goes. */
  follower?: Record<'follow' | 'unfollow', (member: MemberContents) => void>;
  private readonly byName = new Map<string, MemberContents>();

  constructor(
    readonly hubId: string,
    readonly policy: ClusterPolicy,
  ) {}

  /** Adds a member, or replaces what is known of it. */
  setMember(facts: MemberFacts): MemberContents {
    const { name } = facts.object.metadata;
    const member =
      this.byName.get(name) ?? new MemberContents(facts, this.hubId);
    if (bearingOf(member.facts) !== bearingOf(facts)) this.version += 1;
    member.facts = facts;
    if (!this.byName.has(name)) this.follower?.follow(member);
    this.byName.set(name, member);
    return member;
  }

  /** Some member's namespaces or kinds have changed. */
  noteDiscovery(): void {
    this.version += 1;
  }

  removeMember(name: string): void {
    const member = this.byName.get(name);
    if (member) this.follower?.unfollow(member);
    this.byName.delete(name);
  }

  /** By `spec.order`, and then by name. */
  all(): MemberContents[] {
    const orderOf = ({ facts }: MemberContents) => facts.object.spec.order ?? 0;
    return [...this.byName.values()].sort(
      (a, b) => orderOf(a) - orderOf(b) || (a.name < b.name ? -1 : 1),
    );
  }
}
