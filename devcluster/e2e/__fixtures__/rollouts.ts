import { EVENTS, PODS, WatchCache } from '@mcad/client';
import {
  EXTENDED_DAEMON_SETS,
  planRolloutAction,
  ROLLOUT_LABELS,
  ROLLOUT_REPLICA_SETS,
  trueCondition,
} from '@mcad/core';
import { eventually } from '../../src';

export const API_VERSION = 'datadoghq.com/v1alpha1';

/** A canary that stands still until someone promotes it. */
export const MANUAL = { replicas: 1, validationMode: 'manual' };

export const agentNodes = count =>
  Array.from({ length: count }, (_, i) => ({ name: `node-${i + 1}` }));

/** `annotations` go on the pods, where the simulator reads them. */
export const agentTemplate = (image, { annotations, spec } = {}) => ({
  metadata: { labels: { app: 'agent' }, annotations },
  spec: { containers: [{ name: 'agent', image }], ...spec },
});

/** An ExtendedDaemonSet with short periods and no slow start. */
export function extendedDaemonSet(name, image, options = {}) {
  const { canary, rollingUpdate, metadata } = options;
  return {
    apiVersion: API_VERSION,
    kind: 'ExtendedDaemonSet',
    metadata: { name, namespace: 'default', ...metadata },
    spec: {
      template: agentTemplate(image, options),
      strategy: {
        reconcileFrequency: '100ms',
        rollingUpdate: { slowStartAdditiveIncrease: '100%', ...rollingUpdate },
        canary,
      },
    },
  };
}

export const imageOf = pod => pod.spec.containers[0].image;
export const isReady = pod =>
  !pod.metadata.deletionTimestamp &&
  trueCondition(pod.status?.conditions, 'Ready') !== undefined;

/** Matches a status in which this condition is True. */
export const holding = (type, fields = {}) => ({
  conditions: expect.arrayContaining([
    expect.objectContaining({ type, status: 'True', ...fields }),
  ]),
});

const watches = [];

/** One ExtendedDaemonSet. `mcad` is what `useMcad` gives, or a cluster. */
export class Agent {
  ref;

  constructor(
    private readonly mcad,
    readonly name,
    readonly namespace = 'default',
  ) {
    this.ref = { namespace, name };
  }

  manifest(image, options = {}) {
    const metadata = { namespace: this.namespace, ...options.metadata };
    return extendedDaemonSet(this.name, image, { ...options, metadata });
  }

  /** Applies it server-side, with the options of `extendedDaemonSet`. */
  apply(image, options = {}) {
    return this.patch(this.manifest(image, options), {
      strategy: 'apply',
      force: true,
    });
  }

  /** Applies it, and waits until it runs on every node. */
  async install(image, options = {}) {
    await this.apply(image, options);
    return this.completes();
  }

  get = () => this.mcad.client.get(EXTENDED_DAEMON_SETS, this.ref);
  patch = (body, options = {}) =>
    this.mcad.client.patch(EXTENDED_DAEMON_SETS, this.ref, body, options);

  /** Pauses, promotes and so on, as soon as that applies. */
  async act(action) {
    const { patch } = await eventually(async () => {
      const plan = planRolloutAction(await this.get(), action);
      expect(plan).toMatchObject({ applies: true });
      return plan;
    });
    await this.patch(patch);
  }

  /** Waits until the status is about the present spec and has these fields, and returns all of it. */
  expectStatus(fields) {
    return eventually(async () => {
      const { metadata, status } = await this.get();
      expect(status).toMatchObject({
        observedGeneration: metadata.generation,
        ...fields,
      });
      return status;
    });
  }

  completes = (fields = {}) =>
    this.expectStatus({ ...holding('Ready'), ...fields });

  expectReplicaSet(name, fields) {
    return eventually(async () => {
      const { status = {} } = await this.mcad.client.get(ROLLOUT_REPLICA_SETS, {
        ...this.ref,
        name,
      });
      expect(status).toMatchObject(fields);
      return status;
    });
  }

  async pods() {
    const { items } = await this.mcad.client.list(PODS, {
      namespace: this.namespace,
      labelSelector: `${ROLLOUT_LABELS.daemonSet}=${this.name}`,
    });
    return items;
  }

  /** A node's pod keeps its name through revisions, so only this tells pods apart. */
  uids = async () => (await this.pods()).map(pod => pod.metadata.uid).sort();

  /** Waits until its pods are ready and have these images, in any order. */
  expectImages(...images) {
    return eventually(async () => {
      const pods = await this.pods();
      expect(pods.map(imageOf).sort()).toEqual(images.sort());
      expect(pods.every(isReady)).toBe(true);
      return pods;
    });
  }

  /** Waits for a pod with this image, ready or not. */
  podWith(image) {
    return eventually(async () => {
      const pod = (await this.pods()).find(each => imageOf(each) === image);
      expect(pod).toBeDefined();
      return pod;
    });
  }

  annotatePod({ metadata }, annotations) {
    return this.mcad.client.patch(PODS, metadata, {
      metadata: { annotations },
    });
  }

  expectEvents(...reasons) {
    return eventually(async () => {
      const { items } = await this.mcad.client.list(EVENTS, {
        namespace: this.namespace,
        fieldSelector: `involvedObject.name=${this.name}`,
      });
      expect(items.map(({ reason }) => reason)).toEqual(
        expect.arrayContaining(reasons),
      );
    });
  }

  /** The pods as they are now and after each later change, until `stopRecording`. */
  async recordPods(labelSelector = `${ROLLOUT_LABELS.daemonSet}=${this.name}`) {
    const { namespace } = this;
    const cache = new WatchCache(this.mcad.client, PODS, {
      namespace,
      labelSelector,
    });
    watches.push(cache);
    cache.start();
    await cache.whenSynced();
    const history = [cache.list()];
    cache.onChange(() => history.push(cache.list()));
    return history;
  }
}

/** Call it before the cluster stops. */
export const stopRecording = () =>
  Promise.all(watches.splice(0).map(cache => cache.stop()));

/** The fewest ready pods at any moment of a recorded history. */
export const fewestReady = history =>
  Math.min(...history.map(pods => pods.filter(isReady).length));

/** The nodes that ever ran this image. */
export const nodesThatRan = (history, image) => [
  ...new Set(
    history
      .flat()
      .flatMap(pod => (imageOf(pod) === image && pod.spec.nodeName) || []),
  ),
];

/** A Setting that gives an agent's container this much CPU on the nodes with these labels. */
export const setting = (name, agent, matchLabels, cpu) => ({
  apiVersion: API_VERSION,
  kind: 'ExtendedDaemonsetSetting',
  metadata: { name, namespace: 'default' },
  spec: {
    reference: { kind: 'ExtendedDaemonSet', name: agent },
    nodeSelector: { matchLabels },
    containers: [{ name: 'agent', resources: { requests: { cpu } } }],
  },
});
