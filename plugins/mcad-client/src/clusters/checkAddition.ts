// All that can be known to stand in the way of adding a member, before anything is written.
import {
  ALLOWED_RESOURCES_ANNOTATION,
  keyOf,
  MEMBER_CLUSTERS,
  POLICY_NAMES,
  type MemberCluster,
  type ResourceType,
} from '@mcad/core';
import {
  ADMISSION_POLICIES,
  NAMESPACES,
  SECRETS,
  type KubeClient,
} from '@mcad/kube';
import { controllerNamespace } from '../doctor/controller';
import { readSummary, summaryIn } from '../queue/controllerState';
import {
  ACCOUNT_TYPES,
  accountName,
  clusterIdOf,
  secretName,
  SERVER_ANNOTATION,
} from './account';
import { HUB_ACCOUNT_LABEL, type HubAccountOptions } from './hubAccount';
import { MemberError } from './MemberError';
import { findMember, isHub, notAHub, readMemberClusters } from './readMembers';
import { describeWork, wrappersOn } from './workOnMember';

/** Which member to add, or to change. What is left out stays as it is. */
export interface MemberRequest {
  name: string;
  /** Where the hub may write. A new member needs it. */
  namespaces?: string[] | 'all';
  labels?: Record<string, string>;
  order?: number;
  cordoned?: boolean;
  /** Its address as the hub sees it, if that is not the caller's. */
  server?: string;
  /** Where the hub's controller looks for Secrets, if not beside its Lease. */
  secretNamespace?: string;
}

/** The caller's own clients for the two clusters. */
export interface Clients {
  hub: KubeClient;
  member: KubeClient;
}

/** What the checks found out. */
export interface Addition {
  existing?: MemberCluster;
  isHub: boolean;
  account: HubAccountOptions;
  secret: { namespace: string; name: string };
  /** Undefined where the hub uses the caller's address for the member. */
  givenServer?: string;
  warnings: string[];
}

const unfit = (message: string) => new MemberError('Unfit', message);
const contextOf = ({ connection }: KubeClient) =>
  connection.contextName ?? connection.server;
const isLoopback = (server: string) =>
  /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(server).hostname);

async function checkRunsMcad(member: KubeClient) {
  const summary = await readSummary(member);
  const context = contextOf(member);
  if (summary === 'NotInstalled') {
    throw unfit(
      `mcad is not installed on ${context}, and a member runs the ordinary controller. Install it first:\n  kubectl --context ${context} apply --server-side -f install.yaml`,
    );
  }
  if (summary === 'NotFound') {
    throw unfit(
      `mcad's controller has never run on ${context}. This shows why:\n  kubectl mcad doctor --context ${context}`,
    );
  }
  if (summaryIn(summary)?.members)
    throw unfit(`${context} is a hub itself, so it cannot be a member.`);
}

async function checkRights(
  client: KubeClient,
  needs: [type: ResourceType, namespace?: string][],
) {
  const lacks = await Promise.all(
    needs.map(async ([{ group, plural: resource }, namespace]) => {
      const verbs = ['get', 'create', 'patch', 'delete'];
      const allowed = await Promise.all(
        verbs.map(verb => client.can({ verb, group, resource, namespace })),
      );
      const place = namespace ? ` in ${namespace}` : '';
      return allowed.every(Boolean) ? [] : resource + place;
    }),
  );
  if (!lacks.flat().length) return;
  throw unfit(
    `adding a member takes the right to manage these on ${contextOf(client)}, which you lack: ${lacks.flat().join(', ')}.`,
  );
}

/** A name that came to mean another cluster would lose track of its work. */
async function checkIdentity({ hub, member }: Clients, name: string) {
  const [hubId, id, all = []] = await Promise.all([
    clusterIdOf(hub),
    clusterIdOf(member),
    readMemberClusters(hub),
  ]);
  const context = contextOf(member);
  if (id === hubId) {
    throw unfit(
      `${context} is the hub itself. Name the hub with --context, and the member with --member-context.`,
    );
  }
  for (const { metadata, status } of all) {
    if (!status?.clusterId) continue;
    const [isSameName, isSame] = [
      metadata.name === name,
      status.clusterId === id,
    ];
    if (isSame && !isSameName)
      throw unfit(
        `the context ${context} leads to a cluster that is already a member, named ${metadata.name}.`,
      );
    if (isSameName && !isSame) {
      throw unfit(
        `the member ${name} is another cluster than ${context}. Remove it first, or choose another name.`,
      );
    }
  }
  return hubId;
}

function namespacesFor(
  { name, namespaces }: MemberRequest,
  existing?: MemberCluster,
) {
  if (namespaces) return namespaces === 'all' ? undefined : namespaces;
  if (existing) return existing.spec.namespaces;
  throw unfit(
    `${name} is a new member, so say where the hub may write there: --namespaces A,B, or --any-namespace.`,
  );
}

async function checkNamespaces(
  { hub, member }: Clients,
  name: string,
  namespaces: readonly string[],
) {
  const found = await Promise.all(
    namespaces.map(each => member.find(NAMESPACES, { name: each })),
  );
  const missing = namespaces.filter((_, index) => !found[index]);
  const context = contextOf(member);
  if (missing.length) {
    const commands = missing.map(
      each => `\n  kubectl --context ${context} create namespace ${each}`,
    );
    throw unfit(
      `${context} has no namespace ${missing.join(', ')}. Create what is missing first:${commands.join('')}`,
    );
  }
  const stranded = (await wrappersOn(hub, name)).filter(
    ({ metadata }) => !namespaces.includes(metadata.namespace ?? ''),
  );
  if (!stranded.length) return;
  throw new MemberError(
    'HasWork',
    `the hub could no longer stop or delete the copies of ${describeWork(stranded.map(keyOf))} on ${name}. Delete those wrappers first, finished or not, or keep their namespaces.`,
  );
}

/** Gives the address that an earlier run was told to use. */
async function checkSecret(hub: KubeClient, secret: Addition['secret']) {
  const [namespace, found] = await Promise.all([
    hub.find(NAMESPACES, { name: secret.namespace }),
    hub.find(SECRETS, secret, { metadataOnly: true }),
  ]);
  if (!namespace) {
    throw unfit(
      `the hub has no namespace ${secret.namespace}. Name its controller's with --secret-namespace.`,
    );
  }
  if (found && !found.metadata.labels?.[HUB_ACCOUNT_LABEL]) {
    throw unfit(
      `the hub has a Secret ${keyOf(found)} that this command did not make, and will not replace. Delete it, or choose another name.`,
    );
  }
  return found?.metadata.annotations?.[SERVER_ANNOTATION];
}

function warningsOf(
  { hub, member }: Clients,
  { account, givenServer, existing, ...addition }: Omit<Addition, 'warnings'>,
): string[] {
  const { namespace, namespaces } = account;
  const server = givenServer ?? member.connection.server;
  const powerful = [namespace, 'kube-system'].filter(
    each => namespaces?.includes(each) ?? true,
  );
  return [
    !addition.isHub &&
      `${notAHub(hub)}. Until it does, the member gets no work.`,
    Boolean(existing?.metadata.deletionTimestamp) &&
      'it is being removed. This renews its credentials, and does not keep it.',
    isLoopback(server) &&
      !isLoopback(hub.connection.server) &&
      `the hub is unlikely to reach ${server}. Give the address that it should use with --member-server.`,
    member.connection.trust?.insecure &&
      "your context does not check the member's certificate, so the hub will not either.",
    powerful.length > 0 &&
      `whoever may submit to ${powerful.join(' or ')} on the hub can take over the member, through the service accounts there.`,
  ].filter(each => typeof each === 'string');
}

/** Throws a `MemberError` that says what to do, if the member cannot be added as asked. */
export async function checkAddition(
  clients: Clients,
  request: MemberRequest,
): Promise<Addition> {
  const { hub, member } = clients;
  const { name, server = member.connection.server } = request;
  if (
    ![server, member.connection.server].every(url => url.startsWith('https://'))
  )
    throw unfit(
      "a member's address has to be https, since a token is sent to it.",
    );
  const [home, namespace] = await Promise.all([
    request.secretNamespace ?? controllerNamespace(hub),
    controllerNamespace(member),
  ]);
  await checkRights(hub, [[MEMBER_CLUSTERS], [SECRETS, home]]);
  const existing = await findMember(hub, name);
  const namespaces = namespacesFor(request, existing);
  await checkRights(
    member,
    Object.values(ACCOUNT_TYPES).map(type => [type]),
  );
  const hubId = await checkIdentity(clients, name);
  await checkRunsMcad(member);
  if (namespaces) await checkNamespaces(clients, name, namespaces);
  const secret = { namespace: home, name: secretName(name) };
  const earlierServer = await checkSecret(hub, secret);

  const policy = await member.find(ADMISSION_POLICIES, {
    name: POLICY_NAMES.wrappers,
  });
  const addition = {
    existing,
    isHub: await isHub(hub),
    account: {
      name: accountName(hubId, name),
      namespace,
      namespaces,
      allowedResources:
        policy?.metadata.annotations?.[ALLOWED_RESOURCES_ANNOTATION],
    },
    secret,
    givenServer: request.server ?? earlierServer,
  };
  const warnings = warningsOf(clients, addition);
  if (
    existing?.status?.state === 'Ready' &&
    addition.givenServer !== earlierServer
  ) {
    warnings.push(
      `${name} shows as ready until the hub has tried the new address. Look again with: kubectl mcad clusters`,
    );
  }
  return { ...addition, warnings };
}
