// A good GPU driver is rolled out with `canary: {}` by both of the controller's loops, in memory, on nodes with faults of their own.
import { sha256 } from '@noble/hashes/sha2';
import { Agent } from '../src/rollout/__fixtures__/Agent';
import {
  HOUR,
  MINUTE,
  node,
  nodeNames,
  SECOND,
  template,
} from '../src/rollout/__fixtures__/manifests';
import { World } from '../src/rollout/__fixtures__/World';
import { nodeNameOf } from '../src/rollout/pods/podState';

const DAY = 24 * HOUR;
const NODES = nodeNames(8);
const LONGEST = 2 * HOUR;
const GPU = 'nvidia.com/gpu';
/** The shares of nodes that evict every pod, and that are down, when the update begins. */
const SICK = 0.15;
const DOWN = 0.03;
/** The mean time between faults on one node. */
const FAULTS = {
  notReady: 7 * DAY,
  sick: 7 * DAY,
  gpuLost: 30 * DAY,
  restart: DAY,
};
const ENDINGS = [
  'Canary failed',
  'Canary paused',
  'Update failed',
  'Up to date',
  'Nodes not restored',
];

class Trial {
  private readonly world = new World(NODES);
  private readonly agent = new Agent(this.world, {
    template: template('v1'),
    strategy: { reconcileFrequency: '0s' },
  });
  private readonly states = new Map(
    NODES.map(name => [
      name,
      { ready: 'True', sickSince: '', gpus: 8, driver: true },
    ]),
  );
  private readonly seen = new Set();
  private events = [];

  constructor(
    private readonly random: () => number,
    private readonly harshness: number,
  ) {}

  run(toTheEnd: boolean): string {
    const { world, agent, random } = this;
    agent.until('Up to date');
    for (const pod of agent.pods) this.seen.add(pod.metadata.uid);
    for (const name of NODES) {
      const lot = random();
      this.change(name, {
        sickSince: lot < SICK ? this.stamp() : '',
        ready: lot > 1 - DOWN ? 'Unknown' : 'True',
      });
    }
    agent.wait(2 * SECOND);
    for (const name of NODES) this.scheduleFaults(name);
    agent.setStrategy({ reconcileFrequency: null, canary: {} }).update('v2');
    const end = world.now + LONGEST;
    for (world.settle(); world.now < end;) {
      const { state } = agent.view;
      if (ENDINGS.includes(state)) return state;
      if (!toTheEnd && agent.events.includes('CanaryPromoted'))
        return 'Promoted';
      this.step(end);
    }
    return agent.view.state;
  }

  /** One second passes. If nothing changes in it, so does all the time until something is due. */
  private step(end: number) {
    const { world } = this;
    const { version } = world.api;
    this.startPods();
    const due = this.events.filter(({ at }) => at <= world.now);
    this.events = this.events.filter(({ at }) => at > world.now);
    for (const { happen } of due) happen();
    world.run(SECOND);
    if (version !== world.api.version) return;
    const times = this.events.map(({ at }) => at);
    world.now = Math.max(
      world.now,
      Math.min(end, world.nextDeadline, ...times),
    );
  }

  private stamp = () => new Date(this.world.now).toISOString();
  private after = (delay, happen) =>
    this.events.push({ at: this.world.now + delay, happen });
  /** As likely to be short as long, on a logarithmic scale. */
  private between = (least, most) => least * (most / least) ** this.random();

  private change(name, changes) {
    const { ready, sickSince, gpus, driver } = Object.assign(
      this.states.get(name),
      changes,
    );
    const made = node(name, { ready });
    const pressure = {
      type: 'DiskPressure',
      status: 'True',
      lastTransitionTime: sickSince,
    };
    const status = {
      allocatable: { [GPU]: String(driver ? gpus : 0) },
      conditions: [...made.status.conditions, ...(sickSince ? [pressure] : [])],
    };
    this.world.api.update({ ...made, status });
    this.world.evictingNodes[sickSince ? 'add' : 'delete'](name);
  }

  /** A new driver takes a while to be Ready, and its GPUs show some time after that. */
  private startPods() {
    const { mishaps } = this.world;
    for (const pod of this.agent.pods) {
      const name = nodeNameOf(pod);
      const { metadata } = pod;
      if (this.seen.has(metadata.uid)) continue;
      this.seen.add(metadata.uid);
      if (this.world.evictingNodes.has(name)) continue;
      const startUp = this.between(5 * SECOND, 5 * MINUTE);
      mishaps.set(metadata.uid, { unready: true });
      this.change(name, { driver: false });
      this.after(startUp, () => mishaps.delete(metadata.uid));
      this.after(startUp + this.between(SECOND, MINUTE), () =>
        this.change(name, { driver: true }),
      );
    }
  }

  private scheduleFaults(name) {
    const lasting = (on, off, least, most) => () => {
      this.change(name, on());
      this.after(this.between(least, most), () => this.change(name, off));
    };
    const faults = {
      notReady: lasting(
        () => ({ ready: 'Unknown' }),
        { ready: 'True' },
        10 * SECOND,
        10 * MINUTE,
      ),
      sick: lasting(
        () => ({ sickSince: this.stamp() }),
        { sickSince: '' },
        5 * MINUTE,
        HOUR,
      ),
      gpuLost: () => this.change(name, { gpus: 7 }),
      restart: () => this.restart(name),
    };
    for (const [fault, mean] of Object.entries(FAULTS)) {
      const next = () => (-Math.log(1 - this.random()) * mean) / this.harshness;
      for (let at = next(); at < LONGEST; at += next())
        this.after(at, faults[fault]);
    }
  }

  private restart(name) {
    const { mishaps, now } = this.world;
    const uid = this.agent.pods.find(pod => pod.spec.nodeName === name)
      ?.metadata.uid;
    const before = mishaps.get(uid);
    const restarts = { count: (before?.restarts?.count ?? 0) + 1, at: now };
    mishaps.set(uid, { ...before, restarts });
  }
}

/** The same seed always gives the same numbers, from 0 up to 1. */
function seeded(seed: string) {
  let drawn = 0;
  return () =>
    new DataView(sha256(`${seed}/${drawn++}`).buffer).getUint32(0) / 2 ** 32;
}

/** How the canaries, or the whole updates, end. With a `harshness` of 10, faults come ten times as often. */
function tally(name: string, runs: number, harshness = 1, toTheEnd = false) {
  const random = seeded(name);
  const ends = Array.from({ length: runs }, () =>
    new Trial(random, harshness).run(toTheEnd),
  );
  const among = (...states) => ends.filter(end => states.includes(end)).length;
  return {
    'With the defaults': name,
    Runs: runs,
    Passed: among('Promoted', 'Up to date'),
    'Canary failed': among('Canary failed'),
    'Canary paused': among('Canary paused'),
    'Update failed': among('Update failed'),
  };
}

const canaries = tally('The canary', 1000);
console.table([
  canaries,
  tally('The canary, faults × 10', 200, 10),
  tally('The whole update', 100, 1, true),
]);
if (canaries['Canary failed'] > canaries.Runs / 500) {
  console.log('MISSED: more than 1 good canary in 500 has failed');
  process.exitCode = 1;
}
