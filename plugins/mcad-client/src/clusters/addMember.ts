import {
  apiVersionOf,
  MEMBER_CLUSTERS,
  viewMember,
  type KubeObject,
  type Manifest,
  type MemberCluster,
  type MemberView,
} from '@mcad/core';
import { isApiError, SECRETS, type KubeClient } from '@mcad/kube';
import { randomBytes } from 'node:crypto';
import {
  ACCOUNT_TYPES,
  pruneAccount,
  secretData,
  SERVER_ANNOTATION,
} from './account';
import { ChangeWriter, type Change, type ChangeOptions } from './ChangeWriter';
import {
  checkAddition,
  type Addition,
  type Clients,
  type MemberRequest,
} from './checkAddition';
import { HUB_ACCOUNT_LABEL, hubAccountObjects } from './hubAccount';
import { MemberError } from './MemberError';
import type { MemberContexts } from './MemberContexts';
import { poll } from './poll';
import { findMember, getMember } from './readMembers';

const TOKEN_WAIT_MS = 30_000;

/** What `addMember` did. It holds no credential. */
export interface AddedMember {
  name: string;
  dryRun: boolean;
  /** False if it was a member before. */
  isNew: boolean;
  /** False while the controller runs without `--dispatcher`. */
  isHub: boolean;
  changes: Change[];
  warnings: string[];
}

/** Each run has a token of its own, so that the one in use works until the hub has the next. */
function withNewToken(manifest: Manifest): Manifest {
  if (manifest.kind !== SECRETS.kind) return manifest;
  const name = `${manifest.metadata?.name}-${randomBytes(3).toString('hex')}`;
  return { ...manifest, metadata: { ...manifest.metadata, name } };
}

async function awaitToken(member: KubeClient, objects: Manifest[]) {
  const { namespace, name = '' } =
    objects.find(({ kind }) => kind === SECRETS.kind)?.metadata ?? {};
  let token = '';
  const isIssued = async () => {
    type Secret = KubeObject & { data?: { token?: string } };
    const { data } = await member.get<Secret>(SECRETS, { namespace, name });
    token = Buffer.from(data?.token ?? '', 'base64').toString();
    return token !== '';
  };
  if (await poll(isIssued, AbortSignal.timeout(TOKEN_WAIT_MS))) return token;
  throw new MemberError(
    'Unfinished',
    `the member has put no token into the Secret ${namespace}/${name}. Is its controller manager running?`,
  );
}

class Enrolment {
  /** What no message may hold, should a server quote a request. */
  readonly secrets: string[] = [];
  /** Whether the hub has the new credentials. */
  isStored = false;
  private readonly onHub: ChangeWriter;
  private readonly onMember: ChangeWriter;

  constructor(
    private readonly clients: Clients,
    private readonly request: MemberRequest,
    private readonly addition: Addition,
    private readonly options: ChangeOptions,
  ) {
    this.onHub = new ChangeWriter(clients.hub, 'hub', options);
    this.onMember = new ChangeWriter(clients.member, 'member', options);
  }

  /** Rights are added first and taken away last, so the hub never lacks one that it counts on. */
  async run(): Promise<void> {
    const { account } = this.addition;
    const objects = hubAccountObjects(account).map(withNewToken);
    for (const each of objects) {
      const type = ACCOUNT_TYPES[each.kind];
      if (!type) throw new Error(`an account is not made of ${each.kind}`);
      await this.onMember.apply(type, each);
    }
    const { member } = this.clients;
    await this.store(
      this.options.dryRun ? '' : await awaitToken(member, objects),
    );
    this.isStored = true;
    const stored = await this.register();
    if (stored) await this.tieSecretTo(stored);
    await pruneAccount(this.onMember, account.name, objects);
  }

  private async store(token: string) {
    const { member } = this.clients;
    const { secret, account, givenServer } = this.addition;
    const server = givenServer ?? member.connection.server;
    const data = secretData({ ...member.connection, server }, token);
    if (token) this.secrets.push(token, ...Object.values(data));
    await this.onHub.apply(SECRETS, {
      apiVersion: 'v1',
      kind: SECRETS.kind,
      metadata: {
        ...secret,
        labels: { [HUB_ACCOUNT_LABEL]: account.name },
        annotations: givenServer ? { [SERVER_ANNOTATION]: givenServer } : {},
      },
      data,
    } as Manifest);
  }

  private register() {
    const { hub } = this.clients;
    const { name, labels, order, cordoned } = this.request;
    const { existing, account, secret } = this.addition;
    const metadata = { name, labels };
    const { namespaces = existing && null } = account;
    const spec = { kubeconfigSecret: secret.name, namespaces, order, cordoned };
    return this.onHub.write<MemberCluster>(
      MEMBER_CLUSTERS,
      { metadata },
      dryRun =>
        existing
          ? hub.patch(MEMBER_CLUSTERS, { name }, { metadata, spec }, { dryRun })
          : hub.create(
              MEMBER_CLUSTERS,
              undefined,
              { metadata, spec },
              { dryRun },
            ),
    );
  }

  /** Then a plain `kubectl delete` of the member takes its credentials along. */
  private async tieSecretTo({ metadata: { name, uid } }: MemberCluster) {
    const { kind } = MEMBER_CLUSTERS;
    const owner = {
      apiVersion: apiVersionOf(MEMBER_CLUSTERS),
      kind,
      name,
      uid,
    };
    await this.clients.hub.patch(SECRETS, this.addition.secret, {
      metadata: { ownerReferences: [owner] },
    });
  }
}

function unfinished(error: Error, enrolment: Enrolment, added: AddedMember) {
  const made = added.changes
    .filter(({ outcome }) => outcome !== 'unchanged')
    .map(
      ({ cluster, kind, name, outcome }) =>
        `\n  ${cluster}: ${kind} ${name} ${outcome}`,
    );
  const cause = enrolment.secrets.reduce(
    (text, secret) => text.replaceAll(secret, '<redacted>'),
    error.message,
  );
  const lines = [
    cause,
    made.length ? `So far:${made.join('')}` : 'Nothing was changed.',
    !added.isNew &&
      !enrolment.isStored &&
      "The hub's earlier credentials were not revoked.",
    `Run the same command again to finish${added.isNew ? `, or undo it with: kubectl mcad clusters remove ${added.name}` : '.'}`,
  ];
  return new MemberError('Unfinished', lines.filter(Boolean).join('\n'));
}

/**
 * Makes the hub an account on a member, stores its kubeconfig on the hub and creates the
 * MemberCluster. For a member that is there, it renews the token and makes the rest as asked.
 *
 * @throws MemberError, before any write if the checks fail, and else with what was made.
 */
export async function addMember(
  clients: Clients,
  request: MemberRequest,
  options: ChangeOptions = {},
): Promise<AddedMember> {
  const addition = await checkAddition(clients, request);
  const { existing, isHub, warnings } = addition;
  const { dryRun = false, onChange, onWarning } = options;
  warnings.forEach(each => onWarning?.(each));
  const { name } = request;
  const changes: Change[] = [];
  const added = { name, dryRun, isNew: !existing, isHub, changes, warnings };
  const enrolment = new Enrolment(clients, request, addition, {
    dryRun,
    onChange(change) {
      changes.push(change);
      onChange?.(change);
    },
  });
  try {
    await enrolment.run();
  } catch (error) {
    const isExpected = isApiError(error) || error instanceof MemberError;
    throw isExpected && !dryRun ? unfinished(error, enrolment, added) : error;
  }
  return added;
}

/** The caller's client for a member that is to be added, or that is there and is to be changed. */
export async function reachForAdding(
  hub: KubeClient,
  contexts: MemberContexts,
  name: string,
): Promise<KubeClient> {
  // `addMember` checks which cluster it is, by a mark that outlasts a reinstall of mcad.
  const named = await contexts.named(name);
  if (named) return named;
  const { queueStatusUid } = (await findMember(hub, name))?.status ?? {};
  return contexts.reach({ name, queueStatusUid });
}

/** Waits until the hub can use a member, or `signal` aborts, and gives the member as last seen. */
export async function awaitMember(
  hub: KubeClient,
  name: string,
  signal: AbortSignal,
): Promise<MemberView> {
  const read = async () => viewMember(await getMember(hub, name));
  await poll(async () => (await read()).state === 'Ready', signal);
  return read();
}
