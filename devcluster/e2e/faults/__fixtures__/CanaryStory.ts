import assert from 'node:assert';
import { PODS } from '@mcad/client';
import { EXTENDED_DAEMON_SETS, keyOf, ROLLOUT_LABELS } from '@mcad/core';
import { eventually, SIM } from '../../../src';
import {
  extendedDaemonSet,
  imageOf,
  isReady,
} from '../../__fixtures__/rollouts';
import { follow, persistently } from './rig';

const [FIRST, BROKEN, FIXED] = ['agent:1', 'agent:broken', 'agent:2'];
const CANARIES = 3;
const STRATEGY = {
  canary: {
    replicas: CANARIES,
    duration: '2s',
    noRestartsDuration: '1s',
    autoPause: { maxRestarts: 1 },
    autoFail: { maxRestarts: 2 },
  },
};

const agent = (image, maxUnavailable) =>
  extendedDaemonSet('agent', image, {
    ...STRATEGY,
    rollingUpdate: { maxUnavailable },
    annotations:
      image === BROKEN
        ? { [SIM.crashLoop]: 'true', [SIM.restartPeriod]: '300ms' }
        : { [SIM.readyAfter]: '500ms' },
  });

/** An agent is installed, a broken version is rolled back, and its fix goes to every node. */
export class CanaryStory {
  private pods;
  private daemonSets;
  private readonly ran = {
    [BROKEN]: new Set(),
    [FIXED]: new Set(),
    [FIRST]: new Set(),
  };
  private isDone = false;
  rules = [brokenStaysOnCanaries()];

  constructor(
    private readonly cluster,
    private readonly options: {
      nodes: number;
      maxUnavailable: number | string;
    },
  ) {}

  async setUp() {
    this.daemonSets = await follow(this.cluster, EXTENDED_DAEMON_SETS);
    this.pods = await follow(this.cluster, PODS, {
      labelSelector: ROLLOUT_LABELS.daemonSet,
    });
    this.pods.onChange((_, pod) => {
      if (pod?.spec.nodeName) this.ran[imageOf(pod)].add(pod.spec.nodeName);
    });
  }

  /** Installing is a fifth of it, the broken canary another, and the update the rest. */
  progress() {
    if (this.isDone) return 1;
    const { nodes } = this.options;
    const share = (image, of) => Math.min(1, this.ran[image].size / of);
    return (
      0.2 * share(FIRST, nodes) +
      0.2 * Math.ceil(share(BROKEN, CANARIES)) +
      0.59 * share(FIXED, nodes)
    );
  }

  async play(signal) {
    await this.rollOut(FIRST, { state: 'Running', image: FIRST }, signal);
    await this.rollOut(
      BROKEN,
      { state: 'Canary Failed', image: FIRST },
      signal,
    );
    await this.rollOut(FIXED, { state: 'Running', image: FIXED }, signal);
    this.isDone = true;
  }

  stop = () => Promise.all([this.pods?.stop(), this.daemonSets?.stop()]);

  private async rollOut(version, { state, image }, signal) {
    const manifest = agent(version, this.options.maxUnavailable);
    await persistently(() =>
      this.cluster.client.patch(
        EXTENDED_DAEMON_SETS,
        manifest.metadata,
        manifest,
        { strategy: 'apply' },
      ),
    );
    const settles = () => {
      const { spec, status } = this.daemonSets.get(keyOf(manifest));
      const serving = this.pods
        .list()
        .filter(pod => isReady(pod) && imageOf(pod) === image);
      assert.deepEqual(
        [imageOf(spec.template), status.state, serving.length, this.pods.size],
        [version, state, this.options.nodes, this.options.nodes],
      );
    };
    await eventually(settles, { signal, timeoutMs: Infinity });
  }
}

function brokenStaysOnCanaries() {
  const nodes = new Set();
  return {
    onChange({ resource, after }) {
      const node = resource === 'pods' && after?.spec.nodeName;
      if (node && imageOf(after) === BROKEN) nodes.add(node);
      return [];
    },
    atEnd() {
      const message = `it ran on ${[...nodes].join(', ')}`;
      return nodes.size > CANARIES
        ? [{ rule: 'PastCanaries', subject: BROKEN, message }]
        : [];
    },
  };
}
