import {
  ADMISSION_POLICIES,
  hubAccountObjects,
  loadConnection,
} from '@mcad/client';
import {
  ALLOWED_RESOURCES_ANNOTATION,
  APP_WRAPPERS,
  MEMBER_CLUSTERS,
  POLICY_NAMES,
} from '@mcad/core';
import {
  eventually,
  FaultProxy,
  policyIsInForce,
  startDevCluster,
} from '../../../src';
import { INSTALL_YAML, Mcad } from '../../__fixtures__/useMcad';

const ACCOUNT = { name: 'mcad-hub', namespace: 'mcad-system' };
export const HUB_USER = `system:serviceaccount:${ACCOUNT.namespace}:${ACCOUNT.name}`;

const base64 = text => Buffer.from(text).toString('base64');

/** The text of a kubeconfig. Both parts are as a kubeconfig spells them. */
export const kubeconfigText = (cluster, user) =>
  JSON.stringify({
    'current-context': 'member',
    contexts: [{ name: 'member', context: { cluster: 'it', user: 'hub' } }],
    clusters: [{ name: 'it', cluster }],
    users: [{ name: 'hub', user }],
  });

/** The parts of a kubeconfig file, with nothing left in other files. */
export async function accessBy(kubeconfig) {
  const connection = await loadConnection({ kubeconfig, env: {} });
  const { authorization } = await connection.credentials.get();
  const { server, trust } = connection;
  return {
    cluster: { server, 'certificate-authority-data': base64(trust.ca) },
    user: { token: authorization.replace('Bearer ', '') },
  };
}

export class Proxied extends Mcad {
  /** Stands between the hub's controller and this cluster. */
  proxy = new FaultProxy();

  /** Gives the hub an account here, with no right beyond those of `hubAccountObjects`. Returns its kubeconfig. */
  async makeAccount(namespaces) {
    const { metadata } = await this.client.get(ADMISSION_POLICIES, {
      name: POLICY_NAMES.wrappers,
    });
    const allowedResources = metadata.annotations[ALLOWED_RESOURCES_ANNOTATION];
    await this.cluster.apply(
      hubAccountObjects({ ...ACCOUNT, namespaces, allowedResources }),
    );
    return this.newKubeconfig();
  }

  /** Leads straight to this cluster, with a new token of the hub's account. */
  newKubeconfig() {
    const { namespace, name } = ACCOUNT;
    return this.cluster.kubeconfigForServiceAccount(namespace, name);
  }

  isGone = key =>
    eventually(async () =>
      expect(await this.find(APP_WRAPPERS, key)).toBeUndefined(),
    );
}

class Member extends Proxied {
  /** What the hub signs in with, as `kubeconfigText` takes it. */
  access;

  /** Accepts connections and answers nothing, until the function that it returns is called. Held requests then go through. */
  hang() {
    const gate = Promise.withResolvers();
    const before = () => gate.promise;
    const rule = this.proxy.intercept(/./, { times: Infinity, before });
    this.proxy.upsetWatches(/./, 'silent');
    return () => {
      rule.times = 0;
      gate.resolve();
    };
  }

  async wrapperNames() {
    const { items } = await this.client.list(APP_WRAPPERS);
    return items.map(({ metadata }) => metadata.name);
  }
}

class Hub extends Proxied {
  /** By name. Each is an `Mcad` too. */
  members = {};
  /** All that have been started, for their logs. */
  controllers = [];

  async startController({ args = [] } = {}) {
    const { kubeconfig } = this.proxy;
    this.controllers.push(await super.startController({ kubeconfig, args }));
    return this.controller;
  }

  setKubeconfig(name, text) {
    return this.cluster.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name, namespace: 'mcad-system' },
      data: { kubeconfig: base64(text) },
    });
  }

  /** Its Secret has its name. */
  addMember(name, { labels = undefined, ...spec } = {}) {
    return this.client.create(MEMBER_CLUSTERS, undefined, {
      metadata: { name, labels },
      spec: { kubeconfigSecret: name, ...spec },
    });
  }

  patchMember = (name, body) =>
    this.client.patch(MEMBER_CLUSTERS, { name }, body);

  /** Waits until a MemberCluster's status has these fields, and returns all of it. */
  memberReaches(name, fields) {
    return eventually(async () => {
      const { status = {} } = await this.client.get(MEMBER_CLUSTERS, { name });
      expect(status).toMatchObject(fields);
      return status;
    });
  }

  runsOn = (key, member) =>
    this.reaches(key, { running: 1, mcad: { placement: { member } } });

  async deleteAllWrappers() {
    const all = [this, ...Object.values(this.members)];
    for (const each of all) each.proxy.clear();
    await super.deleteAllWrappers();
    await eventually(async () =>
      expect((await this.client.list(APP_WRAPPERS)).items).toEqual([]),
    );
    await Promise.all(all.slice(1).map(each => each.deleteAllWrappers()));
  }
}

async function start(mcad, options) {
  const manifests = [INSTALL_YAML];
  mcad.cluster = await startDevCluster({ ...options, manifests });
  await policyIsInForce(mcad.cluster);
}

/**
 * Gives a test file a hub and its members: real control planes with install.yaml and a controller.
 * `members` has, by name, the options of `startDevCluster`, and the `labels` and `spec` of its
 * MemberCluster. One with `join: false` is started, and is not known to the hub.
 * `args` are the hub's flags. Each test starts with no wrappers.
 */
export function useHub({ members, args = [] }) {
  const hub = new Hub();
  hub.chartArgs = ['--dispatcher', '--leader-elect=false', ...args];
  for (const name of Object.keys(members)) hub.members[name] = new Member();

  const hubIsUp = async () => {
    await start(hub, {});
    await hub.proxy.start(hub.cluster);
    await hub.startController();
  };
  const memberIsUp = async (
    name,
    { labels, spec, join, ...options },
    hubUp,
  ) => {
    const member = hub.members[name];
    await start(member, options);
    await member.startController();
    if (join === false) return;
    const account = await member.makeAccount(spec?.namespaces);
    await member.proxy.start(member.cluster, account);
    member.access = await accessBy(member.proxy.kubeconfig);
    await hubUp;
    const { cluster, user } = member.access;
    await hub.setKubeconfig(name, kubeconfigText(cluster, user));
    await hub.addMember(name, { labels, ...spec });
    await hub.memberReaches(name, { state: 'Ready' });
  };

  beforeAll(async () => {
    const hubUp = hubIsUp();
    const starts = Object.entries(members).map(([name, options]) =>
      memberIsUp(name, options, hubUp),
    );
    // Every cluster that has started must be known by the time that they are stopped.
    await Promise.allSettled([hubUp, ...starts]);
    await Promise.all([hubUp, ...starts]);
  }, 240_000);
  afterEach(() => hub.deleteAllWrappers());
  afterAll(() =>
    Promise.all(
      [hub, ...Object.values(hub.members)].map(({ cluster, proxy }) => {
        proxy.stop();
        return cluster?.stop();
      }),
    ),
  );
  return hub;
}
