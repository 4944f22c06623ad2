// Copies the ends of containers' logs into KeptLogs before their pods go. It serves both halves.
import {
  heldLogOf,
  KEPT_LOG_LABELS,
  KEPT_LOGS,
  keptLogManifest,
  keyOf,
  planKeeping,
  surplusLogs,
  type ContainerRun,
  type KubeObject,
  type LogOwner,
  type Manifest,
} from '@mcad/core';
import { backoffDelay, isApiError, PODS, type WatchCache } from '@mcad/kube';
import type { Component, Runtime } from '../runtime/Component';
import { NotLeading } from '../runtime/Leadership';
import { rightsTo, type Requirements } from '../runtime/preflight';
import { pause, whenAborted } from '../runtime/signals';
import { readLogEnd } from './readLogEnd';
import { ReadSlots } from './ReadSlots';

type KnownLog = ReturnType<typeof heldLogOf>;

/** How long a delete waits for a log. A kubelet that answers needs far less. */
const PATIENCE_MS = 2000;
const MOST_WRITES = 8;
const OWNERS_REMEMBERED = 10_000;

interface Capture {
  log: KnownLog;
  startedAt: number;
  done: Promise<void>;
}

/** Logs that are still being kept. A delete of their pods waits for `done`, or `until` then. */
export interface Keeping {
  until: number;
  done: Promise<unknown>;
}

export class LogKeeper implements Component {
  readonly requirements: Requirements = {
    crds: [],
    crdsWithoutStatus: [KEPT_LOGS],
    rights: [
      ...rightsTo(['list', 'watch', 'create', 'patch', 'delete'], KEPT_LOGS),
      ...rightsTo(['get'], PODS, { subresource: 'log' }),
    ],
  };
  private readonly stored: WatchCache;
  private readonly slots = new ReadSlots();
  /** By the owner's UID, as is the next. */
  private readonly underWay = new Map<string, Capture[]>();
  /** What could not be stored counts as kept, or each look at its pod would try again. */
  private readonly givenUp = new Map<string, KnownLog[]>();
  private leading = AbortSignal.abort();

  constructor(private readonly runtime: Runtime) {
    this.stored = runtime.caches.add(KEPT_LOGS, {
      metadataOnly: true,
      indexes: {
        owner: ({ metadata: { namespace, labels } }) =>
          `${namespace}/${labels?.[KEPT_LOG_LABELS.owner]}`,
      },
    });
  }

  async checkSetup(): Promise<void> {}

  async lead(leading: AbortSignal): Promise<void> {
    this.leading = leading;
    await whenAborted(leading);
    const captures = [...this.underWay.values()].flat();
    await Promise.all(captures.map(({ done }) => done));
    this.givenUp.clear();
  }

  /**
   * Starts to keep those of these runs that are wanted and not kept yet. It costs no request
   * otherwise, so call it at every look. Undefined when there is nothing to wait for.
   */
  keep(owner: LogOwner, runs: readonly ContainerRun[]): Keeping | undefined {
    const { uid, deletionTimestamp } = owner.object.metadata;
    if (this.leading.aborted || deletionTimestamp) return undefined;
    const held = runs.length ? this.heldBy(owner) : [];
    for (const { run, log } of planKeeping(owner, runs, held)) {
      this.start(owner, run, log);
    }
    const captures = this.underWay.get(uid) ?? [];
    const latest = Math.max(...captures.map(({ startedAt }) => startedAt));
    const until = latest + PATIENCE_MS;
    return until > Date.now()
      ? { until, done: Promise.all(captures.map(({ done }) => done)) }
      : undefined;
  }

  /** Reads again those of these runs that were kept before their end, for their very last lines. */
  complete(owner: LogOwner, runs: readonly ContainerRun[]): void {
    const held = runs.length ? this.heldBy(owner) : [];
    const again = planKeeping(owner, runs, held)
      .filter(({ log }) => held.some(({ name }) => name === log.name))
      .map(({ run }) => run);
    this.keep(owner, again);
  }

  private storedFor({ object: { metadata } }: LogOwner): KubeObject[] {
    return this.stored.byIndex(
      'owner',
      `${metadata.namespace}/${metadata.uid}`,
    );
  }

  private heldBy(owner: LogOwner): KnownLog[] {
    const { uid } = owner.object.metadata;
    const all = [
      ...this.storedFor(owner).map(heldLogOf),
      ...(this.givenUp.get(uid) ?? []),
      ...(this.underWay.get(uid) ?? []).map(({ log }) => log),
    ];
    return [...new Map(all.map(log => [log.name, log])).values()];
  }

  private start(owner: LogOwner, run: ContainerRun, log: KnownLog): void {
    const { uid } = owner.object.metadata;
    const others = this.underWay.get(uid) ?? [];
    const before = others.findLast(each => each.log.name === log.name)?.done;
    const done = this.capture(owner, run, before)
      .catch(error => this.giveUp(owner, log, error))
      .finally(() => {
        const left = this.underWay.get(uid)?.filter(each => each.log !== log);
        if (left?.length) this.underWay.set(uid, left);
        else this.underWay.delete(uid);
      });
    this.underWay.set(uid, [...others, { log, done, startedAt: Date.now() }]);
  }

  /** `before` is an earlier capture of the same run, which this one replaces. */
  private async capture(
    owner: LogOwner,
    run: ContainerRun,
    before?: Promise<void>,
  ): Promise<void> {
    const { leading } = this;
    const { text, end } = run;
    const read =
      text === undefined
        ? await this.slots.use(end.node ?? '', () => this.read(owner, run))
        : { text };
    const manifest = keptLogManifest(owner, run, read);
    await before;
    for (let failures = 0; ; failures++) {
      try {
        await this.store(manifest);
        return await this.prune(owner);
      } catch (error) {
        const mayPass = isApiError(error) && error.passing && !leading.aborted;
        if (!mayPass || failures + 1 >= MOST_WRITES) throw error;
        await pause(backoffDelay(failures, error, { maxMs: 15_000 }), leading);
      }
    }
  }

  private read({ object }: LogOwner, run: ContainerRun) {
    const { client, caches } = this.runtime;
    const { namespace } = object.metadata;
    const key = keyOf({ metadata: { namespace, name: run.end.pod } });
    const pod = () => caches.pods.get(key);
    return readLogEnd({ client, namespace, pod, signal: this.leading }, run);
  }

  private async store(manifest: Manifest): Promise<void> {
    const { client } = this.runtime;
    const { namespace, name = '', annotations } = manifest.metadata ?? {};
    const ref = { namespace, name };
    const spec = manifest.spec as { text?: string };
    const hasText = spec.text !== undefined;
    // What was read earlier is better than the word that nothing could be.
    const change = {
      metadata: { annotations },
      spec: { ...spec, problem: hasText ? null : undefined },
    };
    const update = () => client.patch(KEPT_LOGS, ref, change);
    const create = () =>
      client.create(KEPT_LOGS, namespace, manifest).catch(error => {
        if (isApiError(error, 'AlreadyExists')) return update();
        throw error;
      });
    const exists = this.stored.get(keyOf({ metadata: ref }));
    const { metadata } = await (exists ? update() : create());
    this.stored.noteWrite({ metadata });
  }

  private async prune(owner: LogOwner): Promise<void> {
    const objects = this.storedFor(owner);
    const surplus = surplusLogs(objects.map(heldLogOf)).map(log => log.name);
    for (const object of objects) {
      const { metadata } = object;
      if (!surplus.includes(metadata.name)) continue;
      await this.runtime.client
        .delete(KEPT_LOGS, metadata, { uid: metadata.uid })
        .catch(error => {
          if (!isApiError(error, 'NotFound', 'Conflict')) throw error;
        });
      this.stored.noteDelete(object);
    }
  }

  private giveUp({ object }: LogOwner, log: KnownLog, error: unknown): void {
    if (this.leading.aborted || error instanceof NotLeading) return;
    const { uid } = object.metadata;
    const all = [...(this.givenUp.get(uid) ?? []), log];
    const surplus = surplusLogs(all);
    this.givenUp.set(
      uid,
      all.filter(each => !surplus.includes(each)),
    );
    const [oldest = ''] = this.givenUp.keys();
    if (this.givenUp.size > OWNERS_REMEMBERED) this.givenUp.delete(oldest);
    // A refusal may quote the object, and so the log.
    const why = isApiError(error) ? { error: error.kind } : { err: error };
    const fields = { owner: keyOf(object), keptLog: log.name, ...why };
    this.runtime.log.warn(fields, 'could not keep a log');
  }
}
