// The work that an upgrade meets. Each part has a pool of nodes to itself, so that its outcome has one cause.
import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { PODS } from '@mcad/client';
import { APP_WRAPPERS, QUEUE_STATUSES, WRAPPER_UID_LABEL } from '@mcad/core';
import { flatTree } from '../../e2e/__fixtures__/quotas';
import { Agent } from '../../e2e/__fixtures__/rollouts';
import { job, v1beta2Wrapper, wrapper } from '../../e2e/__fixtures__/wrappers';
import { indexes } from '../../e2e/faults/__fixtures__/rig';
import { Installation } from '../../e2e/upgrade/__fixtures__/scene';
import { eventually, SIM } from '../../src';

const GPUS = {
  ...{ steady: 8, stream: 16, line: 1, borrowed: 4 },
  ...{ reserved: 4, contested: 2 },
};
export const NODES = [
  ...Object.entries(GPUS).map(([pool, gpus]) => ({ name: pool, pool, gpus })),
  ...indexes(3).map(index => ({ name: `agent-${index}`, pool: 'agents' })),
].map(({ pool, ...node }) => ({ ...node, labels: { pool } }));

/** The first two have quota for all that they ask, and the others only borrow. */
const LEAVES = { vision: 64, speech: 64, heavy: 0, light: 0 };
const team = (user, namespace, leaf) => ({ user, namespace, leaf });
const OWNERS = [
  team('ana', 'vision-1', 'vision'),
  team('ben', 'vision-1', 'vision'),
  team('cho', 'vision-2', 'vision'),
  team('dev', 'speech', 'speech'),
];
const [ANA] = OWNERS;
const [HEAVY, LIGHT] = ['heavy', 'light'].map(name => team(name, name, name));
const URGENT = {
  apiVersion: 'scheduling.k8s.io/v1',
  kind: 'PriorityClass',
  metadata: { name: 'urgent' },
  value: 1000,
  // So that kube-scheduler evicts nothing for it.
  preemptionPolicy: 'Never',
};
const STREAM_MS = 700;
const AGENT = { spec: { nodeSelector: { pool: 'agents' } } };

const until = (check, timeoutMs = 30_000) => eventually(check, { timeoutMs });

export class UpgradeLoad extends Installation {
  /** In the order of their submission. */
  readonly jobs = [];
  readonly agent = new Agent(this, 'agent');
  /** Only today's plugin names the submitter, and it comes after the chart. */
  stage: 'before' | 'during' | 'after' = 'before';
  private streaming?: Promise<void>;
  private isStreaming = true;

  /** Returns when every part is in its state. */
  async setUp() {
    const teams = [...OWNERS, HEAVY, LIGHT];
    for (const name of new Set(teams.map(({ namespace }) => namespace)))
      await this.cluster.createNamespace(name);
    await this.cluster.apply([...flatTree(256, LEAVES), URGENT]);
    await until(async () => {
      const ref = { name: 'default' };
      const { status } = await this.client.get(QUEUE_STATUSES, ref);
      assert.equal(status.quotas[0].nodes.length, 5);
    });
    await this.reserve();
    await Promise.all([
      ...OWNERS.map(owner => this.run(owner, 'steady', { pods: 2 })),
      this.fillLine(),
      this.borrow(),
      this.preempt(),
      this.startCanary(),
    ]);
    this.streaming = this.stream();
  }

  /** One more of each owner, the last first, so that turns and age disagree. */
  async joinLine() {
    for (const owner of OWNERS.toReversed())
      await this.add(owner, 'line', { seconds: 0 });
  }

  /** Today's rules would put these first: for their team's use, or for their pods' class. */
  async tryToPass() {
    const urgent = { seconds: 0, priorityClassName: URGENT.metadata.name };
    await this.add(LIGHT, 'borrowed', { gpus: GPUS.borrowed, seconds: 0 });
    await this.add({ ...HEAVY, user: 'eve' }, 'borrowed', {
      gpus: GPUS.borrowed,
      ...urgent,
    });
    await this.add({ ...ANA, user: 'eve' }, 'line', urgent);
  }

  /** The stream's jobs of this stage show that the controller of the moment does its work. */
  async streamGoesOn(count: number) {
    const first = this.jobs.length;
    await until(async () => {
      const finished = await this.finished();
      const done = this.jobs
        .slice(first)
        .filter(({ name }) => finished.has(name));
      assert(done.length >= count, 'the stream has stalled');
    });
  }

  /** Lets the victim go, and then everything that is in another's way. */
  async finish() {
    await this.endJobPods('job-name=victim');
    await this.is('winner', ({ running }) => running === 1);
    this.isStreaming = false;
    await this.streaming;
    // As long as it has been healthy, so only a clock that has kept running ends it at once.
    const { healthySince } = (await this.rollout()).canary;
    const seconds = Math.floor((Date.now() - Date.parse(healthySince)) / 1000);
    const canary = { duration: `${seconds}s` };
    await this.agent.patch({ spec: { strategy: { canary } } });
    await until(async () => {
      await this.endEndlessPods();
      const finished = await this.finished();
      assert.deepEqual(
        this.jobs.filter(({ name }) => !finished.has(name)),
        [],
      );
    }, 100_000);
    await this.rollsOut();
  }

  private async finished() {
    // Lists in a tight loop would slow the control plane.
    await sleep(300);
    const { items } = await this.client.list(APP_WRAPPERS);
    const done = items.filter(
      ({ status }) => status?.mcad?.ending?.result === 'Succeeded',
    );
    return new Set(done.map(({ metadata }) => metadata.name));
  }

  private async endEndlessPods() {
    const names = this.jobs.flatMap(each => (each.isEndless ? each.name : []));
    await this.endJobPods(`job-name in (${names})`);
  }

  private async add(submitter, pool, options = {}) {
    const { user, namespace, leaf } = submitter;
    const { name = `${pool}-${this.jobs.length}`, spec, ...pod } = options;
    const { stage } = this;
    const isEndless = pod.seconds === undefined;
    const make = !spec && this.jobs.length % 2 ? v1beta2Wrapper : wrapper;
    const its = job(name, { gpus: 1, nodeSelector: { pool }, ...pod });
    const object = make(name, [its], { namespace, ...spec });
    object.metadata.labels = { teams: leaf };
    if (stage !== 'before')
      object.metadata.annotations = { 'mcad.dev/submitter': user };
    this.jobs.push({ ...submitter, name, pool, stage, isEndless });
    await this.submit(object);
    return name;
  }

  private is(name, test) {
    const { namespace } = this.jobs.find(each => each.name === name);
    return until(async () => {
      const { status } = await this.get(`${namespace}/${name}`);
      assert(status && test(status), `${name}: ${JSON.stringify(status)}`);
    });
  }

  private async run(submitter, pool, options = {}) {
    const name = await this.add(submitter, pool, options);
    await this.is(name, ({ running }) => running === (options.pods ?? 1));
  }

  private async wait(reason, submitter, pool, options) {
    const name = await this.add(submitter, pool, options);
    await this.is(name, ({ mcad }) => mcad.waiting?.reason === reason);
  }

  /** First in the queue, so the release's one reservation is its own. */
  private async reserve() {
    const limited = (name, gpus, limit, priority) => ({
      ...{ name, gpus },
      spec: { priority, schedulingSpec: { dispatchDuration: { limit } } },
    });
    await this.run(ANA, 'reserved', limited('in-the-way', 2, 7200, 50));
    const reserving = limited('reserving', 4, 3600, 50);
    await this.wait('Reserved', ANA, 'reserved', reserving);
    const behind = limited('behind', 1, 86_400, 0);
    await this.wait('BehindReservation', OWNERS[2], 'reserved', behind);
  }

  /** On one GPU they start one by one. Each owner's come together, which turns would pull apart. */
  private async fillLine() {
    await this.run(ANA, 'line');
    for (const owner of OWNERS.flatMap(each => [each, each, each]))
      await this.add(owner, 'line', { seconds: 0 });
  }

  /** One team has borrowed the whole pool, and waits for more ahead of a team that has used nothing. Each asks for all of it, since the writes of two that start together may cross. */
  private async borrow() {
    await Promise.all(indexes(4).map(() => this.run(HEAVY, 'borrowed')));
    for (const borrower of [HEAVY, HEAVY, LIGHT, LIGHT])
      await this.add(borrower, 'borrowed', { gpus: GPUS.borrowed, seconds: 0 });
  }

  private async preempt() {
    const annotations = { [SIM.hangTerminating]: 'true' };
    await this.run(ANA, 'contested', {
      name: 'victim',
      gpus: 2,
      annotations,
      terminationGracePeriodSeconds: 600,
    });
    const winner = { name: 'winner', gpus: 2, spec: { priority: 10 } };
    await this.wait('Preempting', ANA, 'contested', winner);
    await until(async () => {
      const labelSelector = `job-name=victim,${WRAPPER_UID_LABEL}`;
      const { items } = await this.client.list(PODS, { labelSelector });
      assert(items[0].metadata.deletionTimestamp);
    });
  }

  private async startCanary() {
    await this.agent.apply('v1', AGENT);
    await this.rollsOut();
    const canary = { replicas: 1, duration: '1h' };
    await this.agent.apply('v2', { ...AGENT, canary });
    await until(async () => assert((await this.rollout()).canary.healthySince));
  }

  private rollout = async () => (await this.agent.get()).status;

  private rollsOut() {
    return until(async () => {
      const {
        metadata: { generation },
        status,
      } = await this.agent.get();
      const { observedGeneration, canary, ready, upToDate } = status;
      assert(
        observedGeneration === generation && !canary && ready + upToDate === 6,
        JSON.stringify(status),
      );
    });
  }

  private async stream() {
    for (let count = 0; this.isStreaming; count++) {
      await this.add(OWNERS[count % OWNERS.length], 'stream', { seconds: 1 });
      await sleep(STREAM_MS);
    }
  }
}
