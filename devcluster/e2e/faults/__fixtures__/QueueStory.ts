import { setTimeout as sleep } from 'node:timers/promises';
import { APP_WRAPPERS, keyOf, parseApiVersion } from '@mcad/core';
import { REQUEUE_ANNOTATION } from '@mcad/core/testing';
import { pick, seededRandom, SIM } from '../../../src';
import {
  barePod,
  configMap,
  job,
  v1beta2Wrapper,
  wrapper,
} from '../../__fixtures__/wrappers';
import { quotaNode, subtree } from './quotaTree';
import { follow, indexes, inParallel, persistently } from './rig';

export const GPUS_PER_NODE = 8;
const TEAMS = ['capped', 'vision', 'speech'];
const UNFINISHED_PER_NODE = 6;
const TAKEN = 'taken';

const oneJob = (name, size) => [job(name, size)];
const twoItems = (name, size) => [configMap(name), job(name, size)];

/** What each kind of wrapper holds, how it has to end, and what its owner does to it meanwhile. */
const KINDS = {
  plain: { items: oneJob },
  twoItems: { items: twoItems },
  v1beta2: { items: twoItems, build: v1beta2Wrapper },
  generated: {
    items: (name, size) => [
      { ...job('', size), metadata: { generateName: `${name}-` } },
    ],
  },
  failing: {
    items: (name, size) =>
      twoItems(name, { ...size, annotations: { [SIM.fail]: '1' } }),
    result: 'Failed',
  },
  clashing: {
    items: (name, size) => [configMap(TAKEN), job(name, size)],
    result: 'Failed',
  },
  deleted: {
    items: twoItems,
    result: 'gone',
    meddle: (client, ref) => client.delete(APP_WRAPPERS, ref),
  },
  requeued: {
    items: twoItems,
    meddle: (client, ref) =>
      client.patch(APP_WRAPPERS, ref, {
        metadata: { annotations: { [REQUEUE_ANNOTATION]: 'once' } },
      }),
  },
};
const MIX = ['plain', 'plain', 'plain', 'plain', ...Object.keys(KINDS)];

function draw(seed, index) {
  const random = seededRandom(`${seed}/wrapper/${index}`);
  const kindName = MIX[index % MIX.length];
  const {
    items,
    build = wrapper,
    result = 'Succeeded',
    meddle,
  } = KINDS[kindName];
  const name = `${kindName.toLowerCase()}-${index}`;
  const size = {
    pods: pick(random, [1, 1, 1, 2]),
    gpus: pick(random, [1, 1, 2, 2, 4]),
    seconds: pick(random, [0, 1, 2, 4]),
  };
  const manifest = build(name, items(name, size), {
    namespace: pick(random, TEAMS),
    priority: pick(random, [0, 0, 0, 5, 9]),
  });
  return { manifest, result, meddle, afterMs: random() * 3000 };
}

/** Three teams under hard limits fill the cluster, beside objects that are not mcad's. */
export class QueueStory {
  private readonly drawn;
  private readonly settled = new Set();
  private wrappers;
  rules = [{ atEnd: world => this.wrongResults(world) }];

  constructor(
    private readonly cluster,
    private readonly options: { seed; wrappers: number; nodes: number },
  ) {
    this.drawn = indexes(options.wrappers).map(i => draw(options.seed, i));
  }

  async setUp() {
    const { cluster } = this;
    const all = this.options.nodes * GPUS_PER_NODE;
    const team = (name, share, hardLimit = false) =>
      quotaNode(name, all * share, { hardLimit, namespaces: [name] });
    await Promise.all(TEAMS.map(name => cluster.createNamespace(name)));
    await cluster.apply([
      // More than there is, so that the nodes are a limit too.
      subtree(undefined, [quotaNode('all', all * 1.1)]),
      subtree('all', [
        team('capped', 0.35, true),
        quotaNode('research', all * 0.75, { hardLimit: true }),
      ]),
      subtree('research', [team('vision', 0.5), team('speech', 0.25)]),
      ...TEAMS.map(namespace => ({
        ...configMap(TAKEN),
        metadata: { name: TAKEN, namespace },
      })),
      barePod('bystander', { gpus: 2, nodeName: 'node-1' }),
    ]);
    this.wrappers = await follow(cluster, APP_WRAPPERS);
  }

  /** The share of wrappers that have ended or gone, and that nobody will touch again. */
  progress() {
    return this.settled.size / this.drawn.length;
  }

  /** Submits as wrappers end, so that important ones keep meeting a full cluster. */
  async play(signal) {
    const width = this.options.nodes * UNFINISHED_PER_NODE;
    await inParallel(this.drawn, each => this.live(each, signal), width);
  }

  preemptions() {
    const counts = this.wrappers
      .list()
      .map(({ status }) => status?.mcad?.preemptionCount ?? 0);
    return counts.reduce((a, b) => a + b, 0);
  }

  stop = () => this.wrappers?.stop();

  private async live({ manifest, result, meddle, afterMs }, signal) {
    const { client } = this.cluster;
    const type = { ...APP_WRAPPERS, ...parseApiVersion(manifest.apiVersion) };
    await persistently(() => client.create(type, undefined, manifest));
    if (meddle) {
      await sleep(afterMs);
      await persistently(() => meddle(client, manifest.metadata));
    }
    const hasEnded = () => {
      const record = this.wrappers.get(keyOf(manifest))?.status?.mcad;
      return record?.phase === 'Finished' && (!meddle || record.requeueSeen);
    };
    while (result !== 'gone' && !hasEnded())
      await sleep(200, undefined, { signal });
    this.settled.add(manifest);
  }

  private wrongResults(world) {
    const stored = new Map(
      world.list('appwrappers').map(each => [keyOf(each), each]),
    );
    return this.drawn.flatMap(({ manifest, result }) => {
      const subject = keyOf(manifest);
      const ending = stored.has(subject)
        ? stored.get(subject).status?.mcad?.ending
        : { result: 'gone' };
      const message = `expected ${result}, found ${JSON.stringify(ending)}`;
      const isRight = ending?.result === result || !this.settled.has(manifest);
      return isRight ? [] : [{ rule: 'WrongResult', subject, message }];
    });
  }
}
