// One MemberCluster, for as long as this replica leads: its link, its standing, and its contents.
import { connectionFromText } from '@mcad/kube';
import {
  isUnreachable,
  keyOf,
  sameJson,
  toTimestamp,
  type AppWrapper,
  type Members,
  type MemberCluster,
  type MemberHealth,
  type Pod,
  type MemberContents,
} from '@mcad/core';
import { NodeFeed } from '../queue/admission/NodeFeed';
import type { Runtime } from '../runtime/Component';
import type { HubCaches } from './hubCaches';
import { MemberLink } from './MemberLink';
import { keyOfKind } from './MemberProbe';
import { MemberClient } from './MemberClient';
import { invalid, verdictOn, type HealthVerdict } from './verdictOn';

/** What a member needs of its hub, and what it tells it. */
export interface MemberSurroundings {
  caches: HubCaches;
  members: Members;
  elderTwinOf(member: Member): string | undefined;
  /** Whether work that was placed under its name is on another cluster than this one. */
  hasWorkBeyond(member: Member, clusterId: string): boolean;
  onStanding(member: Member): void;
  /** Something has changed that a cycle reads. */
  onChange(): void;
  onWrapper(member: Member, previous?: AppWrapper, current?: AppWrapper): void;
  /** A pod has changed in a way that bears on scheduling. */
  onPod(previous?: Pod): void;
}

export class Member {
  readonly name: string;
  standing: MemberHealth;
  link?: MemberLink;
  private readonly contents: MemberContents;
  /** What the link was made from, or would have been. */
  private source?: string;
  private fault?: HealthVerdict;
  private connecting = Promise.resolve();
  /** The link whose contents the contents holds, and the way to stop following it. */
  private feed?: { link: MemberLink; end(): void };
  private kinds?: ReadonlySet<string>;

  constructor(
    public object: MemberCluster,
    private readonly runtime: Runtime,
    private readonly hub: MemberSurroundings,
  ) {
    const { unreachableSince, clusterId, queueStatusUid } = object.status ?? {};
    this.name = object.metadata.name;
    this.standing = {
      state: 'Connecting',
      reachable: false,
      unreachableSince,
      clusterId,
      queueStatusUid,
    };
    this.contents = this.tellMembers();
  }

  /** Follows a change to the MemberCluster or to its Secret. */
  update(object: MemberCluster): void {
    this.object = object;
    this.tellMembers();
    const kubeconfig = this.hub.caches.kubeconfigOf(object);
    const source = kubeconfig.text || JSON.stringify(kubeconfig);
    if (source === this.source) return;
    this.source = source;
    this.connecting = this.connecting.then(() => this.connect(kubeconfig));
  }

  async stop(): Promise<void> {
    this.source = undefined;
    this.feed?.end();
    await this.connecting;
    await this.link?.stop();
  }

  /** Works out its standing again, and tells the hub if that has changed. */
  review(): void {
    if (this.source === undefined) return;
    const { link, hub } = this;
    const before = this.standing;
    this.standing = this.standingNow();
    if (link && this.standing.reachable) this.follow(link);
    const hasNewKinds = link?.finding && link.finding.kinds !== this.kinds;
    this.kinds = link?.finding?.kinds ?? this.kinds;
    if (sameJson(before, this.standing) && !hasNewKinds) return;
    const { state, message } = this.standing;
    if (state !== before.state) {
      const level = message ? 'warn' : 'info';
      const fields = { member: this.name, state, detail: message };
      this.runtime.log[level](fields, 'a member changed state');
    }
    hub.members.noteDiscovery();
    this.tellMembers();
    hub.onStanding(this);
  }

  private standingNow(): MemberHealth {
    const { link, standing: before } = this;
    const verdict = this.fault ?? (link && this.verdictThrough(link));
    if (!verdict) return { ...before, reachable: false };
    const { since = Date.now(), ...said } = verdict;
    const standing = { ...before, message: undefined, ...said };
    if (isUnreachable(standing)) {
      const unreachableSince = before.unreachableSince ?? toTimestamp(since);
      return { ...standing, reachable: false, unreachableSince };
    }
    const { clusterId, queueStatusUid } = link?.finding ?? {};
    return { ...said, reachable: true, clusterId, queueStatusUid };
  }

  /** Work on a cluster that its name no longer leads to is unreachable, and can be moved like any such. */
  private verdictThrough(link: MemberLink): HealthVerdict | undefined {
    const { hub, name, standing } = this;
    const verdict = verdictOn(link, hub.caches.hubId, hub.elderTwinOf(this));
    const reached = link.finding?.clusterId ?? '';
    const isReplaced =
      verdict &&
      !isUnreachable(verdict) &&
      reached !== standing.clusterId &&
      hub.hasWorkBeyond(this, reached);
    return isReplaced
      ? invalid(
          `Its credentials lead to another cluster than the one that has its work. Put the earlier ones back, or give that work up: kubectl mcad clusters evacuate ${name}`,
        )
      : verdict;
  }

  private async connect(kubeconfig: ReturnType<HubCaches['kubeconfigOf']>) {
    const { options, memberClientOptions } = this.runtime;
    const { text, place, hasSecret } = kubeconfig;
    const old = this.link;
    this.link = undefined;
    this.fault = undefined;
    if (this.standing.state !== 'Ready') {
      this.standing = {
        ...this.standing,
        state: 'Connecting',
        message: undefined,
      };
    }
    this.review();
    await old?.stop();
    if (this.source === undefined) return;
    if (text) {
      try {
        const allowLocal = options.allowLocalCredentials;
        const connection = await connectionFromText(text, { allowLocal });
        const client = new MemberClient(connection, memberClientOptions);
        this.link = new MemberLink(client, () => this.review());
        this.link.start();
      } catch (error) {
        const cause = (error as Error).message;
        this.fault = invalid(
          `The kubeconfig in ${place} is refused: ${cause}.`,
        );
      }
    } else {
      const lack = hasSecret ? 'has no key "kubeconfig"' : 'does not exist';
      this.fault = invalid(`Its credentials are missing: ${place} ${lack}.`);
    }
    this.review();
  }

  private tellMembers(): MemberContents {
    const { object, standing, hub } = this;
    const contents = hub.members.setMember({
      ...standing,
      inSight: standing.reachable,
      object,
      hasNamespace: name => {
        const namespace = this.link?.namespaces.get(name);
        return !!namespace && !namespace.metadata.deletionTimestamp;
      },
      serves: kind => !!this.kinds?.has(keyOfKind(kind)),
      resourceQuotas: () => this.link?.resourceQuotas.list() ?? [],
    });
    hub.onChange();
    return contents;
  }

  /** What an earlier link saw stays until this one is full, so that its pods keep their quota. */
  private follow(link: MemberLink): void {
    if (this.feed?.link === link) return;
    const { contents, hub } = this;
    const nodes = new NodeFeed(
      link,
      this.runtime.options.nodeHealthLabel,
      (name, node) => {
        contents.noteNode(name, node);
        hub.onChange();
      },
    );
    this.feed?.end();
    contents.clear();
    hub.members.noteDiscovery();
    for (const pod of link.pods.list()) contents.notePod(pod.metadata.uid, pod);
    for (const each of link.wrappers.list())
      contents.noteWrapper(keyOf(each), each);
    for (const cache of link.devices)
      for (const each of cache.list())
        contents.noteRelated(cache.type.kind, each, true);
    const subscriptions = [
      nodes.start(),
      ...link.devices.map(cache =>
        cache.onChange((was, is) => {
          const object = is ?? was;
          if (object && contents.noteRelated(cache.type.kind, object, !!is))
            hub.onChange();
        }),
      ),
      link.pods.onChange((was, is) => {
        if (contents.notePod((is ?? was)?.metadata.uid ?? '', is))
          hub.onPod(was);
      }),
      link.wrappers.onChange((was, is) => {
        const object = is ?? was;
        if (object) contents.noteWrapper(keyOf(object), is);
        hub.onWrapper(this, was, is);
      }),
      link.namespaces.onChange(() => {
        hub.members.noteDiscovery();
        hub.onChange();
      }),
      link.resourceQuotas.onChange(hub.onChange),
    ];
    this.feed = { link, end: () => subscriptions.forEach(end => end()) };
  }
}
