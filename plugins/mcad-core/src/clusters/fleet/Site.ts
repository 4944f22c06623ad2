import type { AppWrapper } from '../../appwrapper/api';
import { readWrapper, type Wrapper } from '../../appwrapper/model';
import { keyOf, type Node, type Pod, type ResourceQuota } from '../../kube';
import { PLAIN_QUEUE } from '../../queue/context';
import { Changes, QueueState } from '../../queue/state/QueueState';
import type { MemberCluster, MemberState } from '../api';
import { isCopyFrom } from '../copies/copy';
import { isAnyCopyOf, isShelved } from '../copies/keeping';
import { nodeOn, podOn, within } from './pinning';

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

const OWN_CONTEXT = {
  ...PLAIN_QUEUE,
  resourceQuotas: [],
  policy: { required: false, trustEarlier: true },
  isServed: () => true,
  firstSeen: () => '',
};

/** One member's contents. Tell it of each change; the hub's next pass reads only those. */
export class Site {
  /** Its pods and its own wrappers, as its own controller sees them. */
  readonly own = new QueueState();
  private changes = new Changes();
  private readonly nodes = new Map<string, Node>();
  private readonly pods = new Map<string, Pod>();
  /** By `namespace/name`. */
  private readonly wrappers = new Map<string, AppWrapper>();
  /** The names that have been taken or given up since the last pass. */
  readonly changedNames = new Set<string>();
  private showsNodes = false;

  constructor(
    readonly name: string,
    public facts: MemberFacts,
    private readonly hubId: string,
  ) {}

  /** Without `current`, it is gone. */
  noteNode(name: string, current: Node | undefined): void {
    this.changes.nodes.set(name, keep(this.nodes, name, current));
  }

  notePod(uid: string, current: Pod | undefined): void {
    this.changes.pods.set(uid, keep(this.pods, uid, current));
  }

  noteWrapper(key: string, current: AppWrapper | undefined): void {
    const previous = this.wrappers.get(key);
    keep(this.wrappers, key, current);
    if (!previous || !current) this.changedNames.add(key);
    if (previous) this.changes.wrappers.set(previous.metadata.uid, undefined);
    // The hub holds the room of its own copies, and what waits on the member has none yet.
    const counts =
      current &&
      !isCopyFrom(this.hubId, current) &&
      readWrapper(current).record.phase !== 'Queued';
    if (counts) this.changes.wrappers.set(current.metadata.uid, current);
  }

  /** Forgets all its contents. */
  clear(): void {
    for (const name of this.nodes.keys()) this.noteNode(name, undefined);
    for (const uid of this.pods.keys()) this.notePod(uid, undefined);
    for (const key of this.wrappers.keys()) this.noteWrapper(key, undefined);
  }

  /** Has the next pass read all its contents, for a planner that has started afresh. */
  repeat(): void {
    for (const [name, node] of this.nodes) this.noteNode(name, node);
    for (const [uid, pod] of this.pods) this.notePod(uid, pod);
  }

  hasWrapperLike(object: AppWrapper): boolean {
    return this.wrappers.has(keyOf(object));
  }

  /** Its own shelved copy is not in its way. */
  isNameTaken(wrapper: Wrapper): boolean {
    const namesake = this.wrappers.get(keyOf(wrapper.object));
    return (
      !!namesake &&
      !(isAnyCopyOf(wrapper, this.hubId, namesake) && isShelved(namesake))
    );
  }

  /** Adds its changes to the hub's. Out of sight its nodes are no room, though its pods keep their quota. */
  handOver(hub: Changes, now: number): void {
    const { name: member, changes, facts } = this;
    if (this.showsNodes !== facts.inSight) {
      for (const [name, node] of this.nodes) changes.nodes.set(name, node);
    }
    this.showsNodes = facts.inSight;
    for (const [name, node] of changes.nodes) {
      const shown = node && facts.inSight ? nodeOn(member, node) : undefined;
      hub.nodes.set(within(member, name), shown);
    }
    for (const [uid, pod] of changes.pods) {
      hub.pods.set(within(member, uid), pod && podOn(member, pod));
    }
    changes.nodes.clear();
    this.changes = new Changes();
    this.own.update(changes, OWN_CONTEXT, now);
  }
}

function keep<T>(map: Map<string, T>, key: string, value: T | undefined) {
  if (value) map.set(key, value);
  else map.delete(key);
  return value;
}
