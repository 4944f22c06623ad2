import { resolve } from 'node:path';
import {
  APP_WRAPPERS,
  parseApiVersion,
  PODS,
  QUEUE_STATUSES,
  WRAPPER_UID_LABEL,
} from '@mcad/core';
import {
  CONTROLLER_USER,
  eventually,
  policyIsInForce,
  startController,
  startDevCluster,
} from '../../src';

export const REPOSITORY = resolve(__dirname, '../../..');
export const INSTALL_YAML = `${REPOSITORY}/controller/deploy/install.yaml`;

const WRITES = ['create', 'update', 'patch', 'delete', 'deletecollection'];

/** `name`, or `namespace/name`. */
function refOf(key) {
  const [name, namespace = 'default'] = key.split('/').reverse();
  return { namespace, name };
}

class Mcad {
  cluster;
  controller;

  get client() {
    return this.cluster.client;
  }

  submit(wrapper) {
    const type = { ...APP_WRAPPERS, ...parseApiVersion(wrapper.apiVersion) };
    return this.client.create(type, undefined, wrapper);
  }

  get = key => this.client.get(APP_WRAPPERS, refOf(key));
  patch = (key, body) => this.client.patch(APP_WRAPPERS, refOf(key), body);
  delete = key => this.client.delete(APP_WRAPPERS, refOf(key));
  find = (type, key) => this.client.find(type, refOf(key));

  /** Waits until a wrapper's status has these fields, and returns all of it. */
  reaches(key, fields) {
    return eventually(async () => {
      const { status = {} } = await this.get(key);
      expect(status).toMatchObject(fields);
      return status;
    });
  }

  runs = (key, running = 1) => this.reaches(key, { state: 'Running', running });

  /** Waits until it is waiting for this reason, and returns the structured reason. */
  async waits(key, reason) {
    const fields = { state: 'Pending', mcad: { waiting: { reason } } };
    return (await this.reaches(key, fields)).mcad.waiting;
  }

  summaryReaches(fields) {
    return eventually(async () => {
      const { status } = await this.client.get(QUEUE_STATUSES, {
        name: 'default',
      });
      expect(status).toMatchObject(fields);
      return status;
    });
  }

  async podsOf({ metadata }) {
    const labelSelector = `${WRAPPER_UID_LABEL}=${metadata.uid}`;
    return (await this.client.list(PODS, { labelSelector })).items;
  }

  /** The controller's writes in the audit log, but for its Lease. */
  async writes(since = 0) {
    const events = await this.cluster.audit({ user: CONTROLLER_USER, since });
    return events.filter(
      ({ verb, resource }) =>
        WRITES.includes(verb) &&
        !['leases', 'selfsubjectaccessreviews'].includes(resource),
    );
  }

  /** Shows that the controller is alive and had time to act, where a test expects no action. */
  async leaseIsRenewed(times) {
    const since = Date.now();
    await eventually(async () => {
      const events = await this.cluster.audit({ user: CONTROLLER_USER, since });
      const renewals = events.filter(({ verb }) => verb === 'update');
      expect(renewals.length).toBeGreaterThanOrEqual(times);
    });
  }

  async startController(options = {}) {
    this.controller = await startController(this.cluster, options);
    return this.controller;
  }

  async stopController(signal = 'SIGTERM') {
    this.controller?.process.kill(signal);
    return this.controller?.process.exited;
  }

  async deleteAllWrappers() {
    for (const { metadata } of (await this.client.list(APP_WRAPPERS)).items) {
      await this.client.delete(APP_WRAPPERS, metadata);
    }
    await eventually(async () => {
      const { items } = await this.client.list(PODS, {
        labelSelector: WRAPPER_UID_LABEL,
      });
      expect(items.map(pod => pod.metadata.name)).toEqual([]);
    });
  }
}

/**
 * Gives a test file one real cluster with install.yaml applied, and unless `controller` is
 * false, the controller under its own service account. Each test starts with no wrappers.
 */
export function useMcad({ nodes, controller = {}, manifests = [] }) {
  const mcad = new Mcad();
  beforeAll(async () => {
    mcad.cluster = await startDevCluster({
      manifests: [INSTALL_YAML, ...manifests],
      nodes,
    });
    await policyIsInForce(mcad.cluster);
    if (controller) await mcad.startController(controller);
  });
  afterEach(() => mcad.deleteAllWrappers());
  afterAll(() => mcad.cluster?.stop());
  return mcad;
}

export const gpuNodes = (count, gpus) =>
  Array.from({ length: count }, (_, i) => ({ name: `gpu-${i + 1}`, gpus }));
