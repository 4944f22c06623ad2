import {
  MEMBER_CLUSTERS,
  viewMembers,
  type KubeObject,
  type MemberCluster,
  type MemberView,
} from '@mcad/core';
import { selectionMatcher, type KubeClient } from '@mcad/kube';
import {
  liveQueueStatus,
  readLease,
  readSummary,
  summaryIn,
} from '../queue/controllerState';
import { LiveSource } from '../queue/LiveSource';
import { leaseNotices, type Notice } from '../queue/notices';
import { QueueError } from '../queue/QueueError';
import { sortRefusal, unlessRefused } from '../queue/refusals';
import { watchReport } from '../rollout/watchReport';
import { MemberError } from './MemberError';

/** Which members are meant. By default, all. */
export interface MemberSelection {
  labelSelector?: string;
}

/** A hub's members as one person may see them. */
export interface MemberList {
  notices: Notice[];
  /** By name. */
  items: MemberView[];
}

export const notAHub = ({ connection }: KubeClient) =>
  `${connection.contextName ?? connection.server} is not a hub: its controller does not run with --dispatcher`;

/** Whether the controller says that it runs with `--dispatcher`. */
export async function isHub(client: KubeClient): Promise<boolean> {
  return Boolean(summaryIn(await readSummary(client))?.members);
}

function select(views: MemberView[], { labelSelector }: MemberSelection) {
  const matches = selectionMatcher(MEMBER_CLUSTERS, { labelSelector });
  return views.filter(({ name, labels }) =>
    matches({ metadata: { name, labels } } as KubeObject),
  );
}

/** The objects, or undefined if the caller may not list them. */
export async function readMemberClusters(
  client: KubeClient,
  selection: MemberSelection = {},
): Promise<MemberCluster[] | undefined> {
  const list = client.list<MemberCluster>(MEMBER_CLUSTERS, selection);
  return (await unlessRefused(list))?.items;
}

/**
 * A hub's members. Whoever may not list MemberClusters gets what `QueueStatus` says of them.
 *
 * @throws MemberError when the cluster is no hub, and has no members either.
 */
export async function listMembers(
  client: KubeClient,
  selection: MemberSelection = {},
): Promise<MemberList> {
  const [objects, summary, lease] = await Promise.all([
    readMemberClusters(client, selection),
    readSummary(client),
    readLease(client),
  ]);
  const published = summaryIn(summary)?.members;
  const notices = leaseNotices(lease, Date.now());
  if (!published) {
    if (!objects?.length) {
      throw new MemberError(
        'NotAHub',
        `${notAHub(client)}. Name the hub with --context.`,
      );
    }
    const message = `${notAHub(client)}, so these members get no work.`;
    notices.push({ reason: 'NotAHub', message });
  }
  const items = objects
    ? viewMembers(objects)
    : select(viewMembers(published ?? []), selection);
  return { notices, items };
}

/** Gives the items of `listMembers`, now and after each change, until `signal` aborts. */
export function watchMembers(
  client: KubeClient,
  selection: MemberSelection,
  signal: AbortSignal,
): AsyncGenerator<MemberView[], void> {
  const objects = new LiveSource<MemberCluster>(
    client,
    MEMBER_CLUSTERS,
    selection,
  );
  const status = liveQueueStatus(client);
  const published = () => status.cache.list()[0]?.status?.members ?? [];
  return watchReport(
    {
      async open() {
        await listMembers(client, selection);
        if (await objects.firstAttempt) await objects.cache.stop();
        await status.firstAttempt;
      },
      inputs: async () => [objects.revision, status.revision],
      report: () =>
        objects.cache.synced
          ? viewMembers(objects.cache.list())
          : select(viewMembers(published()), selection),
      close: () => Promise.all([objects.cache.stop(), status.cache.stop()]),
    },
    signal,
  );
}

/**
 * One member's object, if there is one.
 *
 * @throws QueueError when the cluster does not serve MemberClusters.
 */
export async function findMember(
  client: KubeClient,
  name: string,
): Promise<MemberCluster | undefined> {
  try {
    return await client.get<MemberCluster>(MEMBER_CLUSTERS, { name });
  } catch (error) {
    const refusal = await sortRefusal(client, MEMBER_CLUSTERS, error);
    if (refusal === 'NotFound') return undefined;
    if (refusal === 'Forbidden') throw error;
    throw new QueueError(
      refusal,
      `${client.connection.server} does not serve MemberClusters. Name the hub with --context, or apply mcad's install.yaml there.`,
    );
  }
}

/** Says that a name is missing, and which there are. */
export function noSuchMember(name: string, others: string[] = []): QueueError {
  const hint = others.length ? ` The members are: ${others.join(', ')}.` : '';
  return new QueueError('NotFound', `there is no member "${name}".${hint}`);
}

/** As `findMember`, but a name that is missing is a `QueueError` too. */
export async function getMember(
  client: KubeClient,
  name: string,
): Promise<MemberCluster> {
  const found = await findMember(client, name);
  if (found) return found;
  const others = await readMemberClusters(client);
  throw noSuchMember(
    name,
    others?.map(({ metadata }) => metadata.name),
  );
}
