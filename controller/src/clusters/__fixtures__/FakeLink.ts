import { keyOf } from '@mcad/core';

let version = 0;

/** A watch cache that is its own API server. */
export class FakeCache {
  private readonly objects = new Map<string, any>();
  private readonly listeners = new Set<(was: any, is: any) => void>();

  get = (key: string) => this.objects.get(key);
  list = () => [...this.objects.values()];
  byIndex = () => [];
  noteWrite() {}
  noteDelete() {}

  onChange(listener: (was: any, is: any) => void) {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  put(object: any, changes: object = {}) {
    const resourceVersion = String(++version);
    const metadata = { ...object.metadata, ...changes, resourceVersion };
    const stored = JSON.parse(JSON.stringify({ ...object, metadata }));
    this.change(keyOf(stored), stored);
    return stored;
  }

  change(key: string, is?: any) {
    const was = this.objects.get(key);
    if (is) this.objects.set(key, is);
    else this.objects.delete(key);
    for (const listener of this.listeners) listener(was, is);
  }
}

/** In the place of `MemberLink`: a member that stores wrappers, and runs none. */
export class FakeLink {
  /** By the host in its kubeconfig, which is also its first identity. */
  static readonly all = new Map<string, FakeLink>();
  nodes = new FakeCache();
  pods = new FakeCache();
  wrappers = new FakeCache();
  namespaces = new FakeCache();
  resourceQuotas = new FakeCache();
  devices = [];
  agents = {};
  isCurrent = true;
  finding = { clusterId: '', hasController: true, kinds: new Set() };
  client = {
    list: async () => ({ items: [] }),
    find: async (_: any, metadata: any) => this.stored(metadata),
    create: jest.fn(async (_type: any, _namespace: any, manifest: any) =>
      this.wrappers.put(manifest, { uid: `copy-${++version}` }),
    ),
    patch: jest.fn(async (_: any, metadata: any, operations: any) => {
      const copy = structuredClone(this.stored(metadata));
      if (!Array.isArray(operations))
        return this.wrappers.put(copy, operations.metadata);
      for (const { path, value } of operations) {
        const [, part, field] = path.split('/');
        copy[part][field] = value;
      }
      return this.wrappers.put(copy);
    }),
    delete: jest.fn(async (_: any, metadata: any) =>
      this.wrappers.change(keyOf({ metadata })),
    ),
  };
  private readonly stopped = Promise.withResolvers<never>();

  constructor(
    { connection }: any,
    readonly tell: () => void,
  ) {
    this.finding.clusterId = new URL(connection.server).hostname.split('.')[0]!;
    this.stopped.promise.catch(() => undefined);
    FakeLink.all.set(this.finding.clusterId, this);
  }

  start() {}

  async stop() {
    this.stopped.reject(new Error('closed'));
  }

  /** No create is ever answered, nor does it time out. */
  hang() {
    this.client.create.mockImplementation(() => this.stopped.promise);
  }

  /** The same credentials lead to another cluster from now on. */
  become(clusterId: string) {
    this.finding = { ...this.finding, clusterId };
    this.tell();
  }

  private stored(metadata: any) {
    return this.wrappers.get(keyOf({ metadata }));
  }
}
