// The short forms of `scripts/bench faults-queue faults-canary`.
import { CanaryStory } from './__fixtures__/CanaryStory';
import { GPUS_PER_NODE, QueueStory } from './__fixtures__/QueueStory';
import { nodesOf, RECORDED, startInstalledCluster } from './__fixtures__/rig';
import { underFaults } from './__fixtures__/underFaults';

const NODES = 6;
// A silent watch can cost half a minute, so it has a test of its own.
const FAULTS = { seed: 1, watchFaults: ['cut', 'expired'] };
const HUNG_MS = 300_000;

let cluster;
let story;

beforeAll(async () => {
  cluster = await startInstalledCluster(
    nodesOf(NODES, { gpus: GPUS_PER_NODE }),
    RECORDED,
  );
});
afterEach(() => story?.stop());
afterAll(() => cluster?.stop());

it(
  'rolls a broken canary back and its fix out, within the budget',
  async () => {
    story = new CanaryStory(cluster, { nodes: NODES, maxUnavailable: 2 });
    await story.setUp();

    const { problems, faults } = await underFaults(cluster, story, {
      ...FAULTS,
      disasters: ['killLeader'],
    });

    expect(problems).toEqual([]);
    expect(Object.keys(faults).length).toBeGreaterThan(5);
  },
  HUNG_MS,
);

it(
  'runs every wrapper once and within the limits, and leaves nothing behind',
  async () => {
    story = new QueueStory(cluster, { ...FAULTS, wrappers: 48, nodes: NODES });
    await story.setUp();

    const { problems, faults } = await underFaults(cluster, story, {
      ...FAULTS,
      disasters: ['killLeader', 'killEtcd', 'killApiServer'],
    });

    expect(problems).toEqual([]);
    expect(Object.keys(faults).length).toBeGreaterThan(10);
  },
  HUNG_MS,
);
