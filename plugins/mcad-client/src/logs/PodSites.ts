import { WRAPPER_UID_LABEL, type AppWrapper } from '@mcad/core';
import { Transport, type KubeClient, type Selection } from '@mcad/kube';
import type { MemberContexts } from '../clusters/MemberContexts';
import { MemberError } from '../clusters/MemberError';
import { readSummary, summaryIn } from '../queue/controllerState';

/** Where one wrapper's pods are. */
export interface PodSite {
  client: KubeClient;
  /** Its own, as a client opens no stream but a watch. */
  transport: Transport;
  selection: Selection;
}

/** The UID that labels a wrapper's pods: on a member, that of its copy, once there is one. */
export function podLabelOf({
  metadata,
  status,
}: AppWrapper): string | undefined {
  const placement = status?.mcad?.placement;
  return placement ? placement.copyUid : metadata.uid;
}

/** Finds the cluster that has a wrapper's pods: its own, or the member that a hub sent it to. */
export class PodSites {
  private readonly transports = new Map<KubeClient, Transport>();

  constructor(
    private readonly home: KubeClient,
    private readonly options: { userAgent: string; members?: MemberContexts },
  ) {}

  get homeTransport(): Transport {
    return this.transportFor(this.home);
  }

  async of(wrapper: AppWrapper): Promise<PodSite | undefined> {
    const uid = podLabelOf(wrapper);
    if (!uid) return undefined;
    const member = wrapper.status?.mcad?.placement?.member;
    const client = await this.clientOf(member, wrapper);
    const transport = this.transportFor(client);
    const { namespace } = wrapper.metadata;
    const labelSelector = `${WRAPPER_UID_LABEL}=${uid}`;
    return { client, transport, selection: { namespace, labelSelector } };
  }

  async clientOf(member: string | undefined, wrapper: AppWrapper) {
    return member ? this.reach(member, wrapper) : this.home;
  }

  async close(): Promise<void> {
    await Promise.all([...this.transports.values()].map(each => each.close()));
  }

  private transportFor(client: KubeClient): Transport {
    const { userAgent } = this.options;
    const transport =
      this.transports.get(client) ??
      new Transport(client.connection, { userAgent });
    this.transports.set(client, transport);
    return transport;
  }

  private async reach(name: string, { metadata, status }: AppWrapper) {
    const isThere = status?.mcad?.placement?.member === name;
    const why = `${metadata.name} ${isThere ? 'is' : 'ran'} on the member ${name}, so its logs take your own credentials for that cluster`;
    const { members } = this.options;
    if (!members) throw new MemberError('NoContext', why);
    const published = summaryIn(await readSummary(this.home))?.members;
    try {
      return await members.reach(
        published?.find(each => each.name === name) ?? { name },
      );
    } catch (error) {
      const reason = error instanceof MemberError ? error.reason : 'NoContext';
      throw new MemberError(reason, `${why}:\n${(error as Error).message}`);
    }
  }
}
