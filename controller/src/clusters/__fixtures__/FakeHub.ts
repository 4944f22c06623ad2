import { keyOf, restoreSettlesAt } from '@mcad/core';
import { setTimeout as sleep } from 'node:timers/promises';
import pino from 'pino';
import { Hub } from '../Hub';
import { FakeCache, FakeLink } from './FakeLink';

const PATIENCE_MS = 4000;

export async function until(isSo: () => unknown) {
  // Counted in turns of the event loop, so that a machine that stalls uses up none.
  for (let waited = 0; !isSo(); waited += 5) {
    if (waited > PATIENCE_MS) throw new Error(`never came true: ${isSo}`);
    await sleep(5);
  }
}

/** A wrapper whose placement has just been recorded. */
export const placedOn = (member: string, name: string) => ({
  metadata: { namespace: 'team', name, uid: name },
  spec: { resources: { GenericItems: [] } },
  status: {
    mcad: {
      phase: 'Creating',
      attempts: 1,
      items: [],
      placement: { member, clusterId: member, id: '1' },
    },
  },
});

const kubeconfigOf = ({ metadata: { name } }: any) => ({
  text: JSON.stringify({
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster: { server: `https://${name}.invalid` } }],
    users: [{ name, user: { token: 'unused' } }],
  }),
});

/** A real `Hub` with no queue and no network. The test must mock `MemberLink` with `FakeLink`. */
export class FakeHub {
  readonly members = new FakeCache();
  readonly wrappers = new FakeCache();
  readonly hub: Hub;

  constructor() {
    const { members, wrappers } = this;
    const runtime = {
      options: { placement: 'spread', moveAfter: Infinity, memberTimeout: 1e6 },
      memberClientOptions: { userAgent: 'test' },
      log: pino({ enabled: false }),
      caches: { connected: true },
      events: { record() {} },
      client: {
        patch: async (_: any, { name }: any, { metadata }: any) => {
          const annotations = {
            ...members.get(name).metadata.annotations,
            ...metadata.annotations,
          };
          return this.changeMember(
            name,
            withoutNulls({ ...metadata, annotations }),
          );
        },
        replaceStatus: async (_: any, object: any, status: any) =>
          members.put({ ...members.get(keyOf(object)), status }),
      },
    };
    const request = () => queueMicrotask(() => this.hub.afterCycle());
    const summary = () => ({
      members: this.hub.contents
        .all()
        .map(({ name, facts }) => ({ name, state: facts.state, wrappers: 0 })),
    });
    const statuses = {
      observe: (wrapper: any) => ({
        wrapper,
        settings: {},
        types: [],
        sightings: [],
        pods: [],
        restore: restoreSettlesAt(wrapper.object) ? {} : undefined,
        now: Date.now(),
      }),
      commit: async ({ object }: any, { status }: any) =>
        void wrappers.put({ ...object, status }),
      setFinalizers: async (object: any, finalizers: string[]) =>
        wrappers.put(object, { finalizers }),
      withCheck: (_: unknown, step: unknown) => step,
      rest() {},
    };
    this.hub = new Hub(
      runtime as any,
      {
        caches: {
          hubId: 'hub',
          members,
          secrets: new FakeCache(),
          kubeconfigOf,
        },
        wrappers,
        admissions: () => ({ request, capacityChanged: request, summary }),
        statuses: () => statuses,
      } as any,
    );
  }

  /** Adds a member, and gives its link once it is ready. */
  async join(name: string) {
    this.members.put({ metadata: { name, uid: name }, spec: {} });
    await until(() => this.members.get(name).status?.state === 'Ready');
    return FakeLink.all.get(name);
  }

  changeMember(name: string, metadata: object) {
    return this.members.put(this.members.get(name), metadata);
  }

  stop() {
    return this.hub.stop();
  }
}

/** As a merge patch takes them. */
function withoutNulls(patch: object) {
  return JSON.parse(JSON.stringify(patch, (_, value) => value ?? undefined));
}
