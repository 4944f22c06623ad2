// Reads every version of every object from etcd, through its JSON gateway.
import type { KubeObject } from '@mcad/core';
import assert from 'node:assert';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';

/** One write to etcd. A creation has no `before`, and a removal no `after`. */
export interface EtcdChange<T extends KubeObject = KubeObject> {
  revision: number;
  /** The plural, as in `pods`. */
  resource: string;
  before?: T;
  after?: T;
}

interface EtcdEvent {
  type?: 'DELETE';
  kv: { key: string; value?: string; mod_revision: string };
}

/** Keys are `/registry/[GROUP/]RESOURCE/…`, and only a group has a dot. */
const KEY = /^\/registry\/(?:[^/]*\.[^/]*\/)?([^/]+)\/(specs\/)?/;
/** Many, and of no consequence. */
const SKIPPED = new Set(['events', 'leases', 'masterleases', 'ranges']);
const STORED_AS: Record<string, string> = {
  minions: 'nodes',
  ingress: 'ingresses',
};
/** From the lowest key to the end. */
const ALL_KEYS = { key: 'AA==', range_end: 'AA==' };

const decode = (base64 = '') => Buffer.from(base64, 'base64').toString();

async function post(url: string, body: object): Promise<Response> {
  const response = await fetch(url, {
    method: 'POST',
    body: JSON.stringify(body),
  });
  assert(response.ok, `${url} answered with ${response.status}`);
  return response;
}

async function* eventsUntilNow(etcdUrl: string): AsyncGenerator<EtcdEvent> {
  const now = await post(`${etcdUrl}/v3/kv/range`, { key: ALL_KEYS.key });
  const latest = Number((await now.json()).header.revision);
  const { body } = await post(`${etcdUrl}/v3/watch`, {
    create_request: { ...ALL_KEYS, start_revision: 1 },
  });
  const input = Readable.fromWeb(body as ReadableStream);
  try {
    for await (const line of createInterface({ input })) {
      const { result } = JSON.parse(line);
      assert(result && !result.canceled, `etcd gives no history: ${line}`);
      const events: EtcdEvent[] = result.events ?? [];
      yield* events;
      if (Number(events.at(-1)?.kv.mod_revision) >= latest) return;
    }
    throw new Error('etcd ended its history early');
  } finally {
    input.destroy();
  }
}

/** All changes up to the call, in the one order in which they happened. */
export async function* readHistory(
  etcdUrl: string,
): AsyncGenerator<EtcdChange> {
  const stored = new Map<string, KubeObject>();
  for await (const { type, kv } of eventsUntilNow(etcdUrl)) {
    const key = decode(kv.key);
    const [, folder] = KEY.exec(key) ?? [];
    if (!folder || SKIPPED.has(folder)) continue;
    const before = stored.get(key);
    const after = type === 'DELETE' ? undefined : JSON.parse(decode(kv.value));
    if (after) stored.set(key, after);
    else stored.delete(key);
    const resource = STORED_AS[folder] ?? folder;
    yield { revision: Number(kv.mod_revision), resource, before, after };
  }
}
