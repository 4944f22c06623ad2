import { QUEUE_STATUS_NAME, QUEUE_STATUSES } from '@mcad/core';
import {
  ConfigError,
  describeContexts,
  isApiError,
  KubeClient,
  loadConnection,
  type ConnectionOptions,
  type KubeClientOptions,
} from '@mcad/kube';
import { MemberError } from './MemberError';

/** A context that is only a guess must not hold the command up. */
const GUESS_TIMEOUT_MS = 3000;

/** What the hub says of a member. None of it is an address. */
export interface MemberIdentity {
  name: string;
  /** Without it, only a context that is given or has the member's name will do. */
  queueStatusUid?: string;
}

async function isMember(
  client: KubeClient,
  { queueStatusUid }: MemberIdentity,
  options: { timeoutMs?: number; signal?: AbortSignal } = {},
) {
  const ref = { name: QUEUE_STATUS_NAME };
  const found = await client.find(QUEUE_STATUSES, ref, {
    ...options,
    metadataOnly: true,
  });
  return found?.metadata.uid === queueStatusUid;
}

/**
 * The caller's own ways to a hub's members. Each is a context of their kubeconfig, so their
 * credentials go only where they have sent them before. The caller closes it.
 */
export class MemberContexts {
  private readonly reached = new Map<string, Promise<KubeClient>>();
  private readonly clients: KubeClient[] = [];
  /** The contexts that were tried, and gave no answer. */
  private readonly silent = new Set<string>();

  /** With a `context`, that is the only one tried. */
  constructor(
    private readonly connection: ConnectionOptions,
    private readonly clientOptions: KubeClientOptions,
  ) {}

  /** The context that was given or has this name, with no check of which cluster it is. */
  async named(name: string): Promise<KubeClient | undefined> {
    const { context } = this.connection;
    if (context) return this.open(context);
    const all = await describeContexts(this.connection);
    return all.some(each => each.name === name) ? this.open(name) : undefined;
  }

  /** A client that is seen to lead to this member. Throws `MemberError` if no context does. */
  reach(member: MemberIdentity): Promise<KubeClient> {
    const { context } = this.connection;
    const client =
      this.reached.get(member.name) ??
      (context ? this.check(context, member) : this.search(member));
    this.reached.set(member.name, client);
    return client;
  }

  async close(): Promise<void> {
    await Promise.all(this.clients.map(client => client.close()));
  }

  private async open(context: string): Promise<KubeClient> {
    const connection = await loadConnection({ ...this.connection, context });
    const client = new KubeClient(connection, this.clientOptions);
    this.clients.push(client);
    return client;
  }

  private async check(context: string, member: MemberIdentity) {
    const client = await this.open(context);
    if (!member.queueStatusUid || (await isMember(client, member)))
      return client;
    throw new MemberError(
      'WrongContext',
      `the context "${context}" leads to another cluster than the member ${member.name}. Name the right one with --member-context`,
    );
  }

  /** A sign-in program is run only for a context whose name suggests the member. */
  private async search(member: MemberIdentity): Promise<KubeClient> {
    const { name, queueStatusUid } = member;
    const all = await describeContexts(this.connection);
    let failure: unknown;
    if (all.some(each => each.name === name)) {
      try {
        return await this.check(name, member);
      } catch (error) {
        failure = error;
      }
    }
    const guesses = all
      .filter(each => queueStatusUid && each.name !== name)
      .filter(each => !each.runsProgram || each.name.includes(name));
    const found = await this.firstOf(
      guesses.map(each => each.name),
      member,
    );
    if (found) return found;
    const silent = this.silent.size
      ? ` (no answer from ${[...this.silent].sort().join(', ')})`
      : '';
    throw (
      failure ??
      new MemberError(
        'NoContext',
        `your kubeconfig has no context "${name}", and no other was found to lead to that member${silent}. Name one with --member-context`,
      )
    );
  }

  /** All are asked at once, and the earliest in the kubeconfig wins, so that the choice is stable. */
  private async firstOf(contexts: string[], member: MemberIdentity) {
    const stopper = new AbortController();
    const options = { signal: stopper.signal, timeoutMs: GUESS_TIMEOUT_MS };
    const answers = contexts.map(async context => {
      try {
        const client = await this.open(context);
        return (await isMember(client, member, options)) ? client : undefined;
      } catch (error) {
        if (stopper.signal.aborted) return undefined;
        if (!isApiError(error) && !(error instanceof ConfigError)) throw error;
        this.silent.add(context);
        return undefined;
      }
    });
    try {
      for (const answer of answers) if (await answer) return await answer;
      return undefined;
    } finally {
      stopper.abort();
      await Promise.allSettled(answers);
    }
  }
}
