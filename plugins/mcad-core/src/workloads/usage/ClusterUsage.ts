// One replica's count of usage. It has its own view of the cluster and not the queue's, since a
// standby must count too: only it has seen the pods that went just before a failover.
import { wrapperKeyOfPod } from '../../appwrapper/model';
import { hasPodEnded, type KubeObject, type Node, type Pod } from '../../kube';
import { OWN_CLUSTER } from '../../scheduler';
import type { UsageRecord } from '../../usage/api';
import { dayOf, wholeSeconds } from '../../usage/days';
import { daysAmong, finalRows } from '../../usage/readUsage';
import type { UsageRow } from '../../usage/rows';
import { ClusterState } from '../ClusterState';
import { withProductFlavors } from '../devices/productFlavors';
import { claimsOfPod } from '../devices/withDevices';
import { PodMeter, type UsageContext, type UsageWorld } from './PodMeter';

/** A watch that has fallen silent is opened again well within this. */
const LONGEST_SILENCE_MS = 45_000;

export class ClusterUsage {
  readonly pods: PodMeter;
  readonly meter: PodMeter['meter'];
  private readonly cluster = new ClusterState(OWN_CLUSTER);
  private reviewed?: UsageContext;
  private hasNewFlavors = false;
  /** When the watch of pods last showed that it is alive. A hub does not go by its own. */
  private heardAt = Infinity;

  constructor(
    private readonly world: UsageWorld & {
      /** On a hub there are none: its own pods use no quota. */
      ownPods(): readonly Pod[];
    },
  ) {
    this.pods = new PodMeter(world);
    this.meter = this.pods.meter;
    this.pods.follow(this.cluster);
  }

  /** Reads the pods, once it has been told of all else. A hub's are not in sight yet, so its leader says later which have vanished. */
  start(stored: readonly UsageRecord[], { isHub = false } = {}): void {
    const now = wholeSeconds(this.world.now());
    const latest = daysAmong(stored, now).at(-1);
    if (latest) this.meter.adopt(latest, now);
    this.refresh();
    if (isHub) return;
    this.meter.assumeVanished(now);
    this.heardAt = now;
  }

  /**
   * Up to when its count is sure, and may be stored: others take a record as final. A watch that
   * says nothing may have fallen silent, and then pods have come and gone unseen.
   */
  knownUntil(): number {
    const now = wholeSeconds(this.world.now());
    const sure = Math.max(this.heardAt + 1000, now - LONGEST_SILENCE_MS);
    return Math.min(now, sure);
  }

  noteNode(name: string, node: Node | undefined): void {
    const { offers, nodes } = this.cluster;
    const before = offers.flavorOf(nodes.get(name));
    this.cluster.noteNode(name, node);
    this.hasNewFlavors ||= !!node && offers.flavorOf(node) !== before;
  }

  /** A claim, a ResourceSlice or the like. True when it bears on devices. */
  noteRelated(kind: string, object: KubeObject, isPresent: boolean): boolean {
    return this.cluster.devices.note(kind, object, isPresent) ?? false;
  }

  /** Of one that is gone, give its last version. */
  notePod(pod: Pod, isPresent: boolean): void {
    this.heardAt = wholeSeconds(this.world.now());
    this.takeIn(pod, isPresent);
  }

  private takeIn(pod: Pod, isPresent: boolean): void {
    const { cluster } = this;
    const { uid, namespace = '' } = pod.metadata;
    const isKnown = cluster.pods.has(uid);
    const mayCount =
      wrapperKeyOfPod(pod) ??
      this.world.context().managedNamespaces?.has(namespace);
    if (!isKnown && !(mayCount && pod.status?.startTime)) return;
    if (!isKnown && hasPodEnded(pod)) this.recallDevices(pod);
    cluster.notePod(uid, pod);
    if (!isPresent) cluster.notePod(uid, undefined);
  }

  /** Takes in what has changed of devices, nodes, trees and namespaces. With `always`, of a hub's members too. */
  refresh(always = false): void {
    const { cluster, reviewed, world } = this;
    cluster.reviewDevices();
    const { forest, managedNamespaces, flavors: declared } = world.context();
    const flavors = withProductFlavors(declared, [cluster], reviewed?.flavors);
    cluster.offers.setCatalog(flavors, cluster.nodes.values());
    this.reviewed = { forest, flavors, managedNamespaces };
    if (!reviewed || managedNamespaces !== reviewed.managedNamespaces) {
      for (const pod of world.ownPods()) this.takeIn(pod, true);
      cluster.reviewDevices();
    }
    const isStale =
      this.hasNewFlavors ||
      forest !== reviewed?.forest ||
      flavors !== reviewed.flavors;
    if (always || (reviewed && isStale)) this.pods.review();
    this.hasNewFlavors = false;
    cluster.forgetChanges();
  }

  /** The stored days, and its own count of the latest. */
  rows(stored: readonly UsageRecord[], now: number, since = 0): UsageRow[] {
    const own = this.meter.rows(now);
    const [first, last] = [dayOf(since), own[0]?.day];
    const earlier = daysAmong(stored, now).filter(
      ({ metadata: { name } }) => name >= first && !(last && name >= last),
    );
    return [
      ...earlier.flatMap(finalRows),
      ...own.filter(({ day }) => day >= first),
    ];
  }

  /** The claims of a pod that ended unseen are gone, but their templates say what it had. */
  private recallDevices(pod: Pod): void {
    const claims = claimsOfPod(pod);
    if (claims.length === 0 || !claims.every(each => each.template)) return;
    const status = { ...pod.status, phase: 'Running' as const };
    this.cluster.notePod(pod.metadata.uid, { ...pod, status });
  }
}
