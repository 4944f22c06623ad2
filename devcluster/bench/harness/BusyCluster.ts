// A large, full cluster of teams that borrow, which does at once what its queue decides.
import { setImmediate } from 'node:timers/promises';
import {
  GPU_PRODUCTS,
  Queue,
  readForest,
  readPriorityCaps,
  recalledHistory,
  SHORT_CYCLE,
  WRAPPER_UID_LABEL,
} from '@mcad/core';
import { POD_SET_LABEL } from '@mcad/core/testing';
import { clusterOf, GPU, START, stored, treeOf } from './fullCluster';

const DAY_MS = 86_400_000;
const SETTINGS = {
  admitBy: 'capacity',
  preemption: true,
  dynamicPriority: false,
  halfLife: 7 * DAY_MS,
};
const MOST_CYCLES = 500;

const teamOf = ({ metadata }) => Number(metadata.namespace.split('-')[1]);
/** These teams own all that they use, and run it below the priorities that the others wait with. */
const isOwner = (team: number) => team % 4 === 0;

function withPriority(object, priority: number) {
  return { ...object, spec: { ...object.spec, priority } };
}

const asSubmitted = object =>
  isOwner(teamOf(object)) ? withPriority(object, 0) : object;

function contextOf(gpus: number, { teams, reserveAfter }) {
  const subtrees = treeOf(gpus, 0, teams);
  const leaves = subtrees[1].spec.children;
  for (const [team, { quotas }] of leaves.entries())
    quotas.requests[GPU] = Math.floor(gpus / teams / (isOwner(team) ? 1 : 2));
  const forest = readForest(subtrees, ['kube-system']);
  // Yesterday each team used between a half and one and a half of what it has now.
  const rows = leaves.map(({ name }, team) => ({
    day: new Date(START - DAY_MS).toISOString().slice(0, 10),
    quota: { teams: name },
    hours: { [GPU]: (24 * gpus * (0.5 + ((team * 37) % 100) / 100)) / teams },
  }));
  return {
    settings: { ...SETTINGS, reserveAfter },
    forest,
    caps: readPriorityCaps([]),
    resourceQuotas: [],
    policy: { required: false, trustEarlier: false },
    isServed: () => true,
    flavors: GPU_PRODUCTS,
    firstSeen: () => '',
    recall: ({ turns }, now) =>
      recalledHistory(turns, () => rows, { ...SETTINGS, forest, now }),
  };
}

export class BusyCluster {
  readonly counts = { admissions: 0, evictions: 0, reserving: 0 };
  private readonly queue = new Queue();
  private readonly objects;
  private readonly context;
  /** By the UID of each wrapper that runs. */
  private readonly pods: Map<string, object[]>;
  private now = START;
  private changes = 0;

  constructor(size, { teams, reserveAfter }) {
    const mode = { teams, hasFlavors: true, reserveAfter: 1 };
    const { running, waiting, pods, nodes } = (this.objects = clusterOf(
      size,
      mode,
    ));
    this.context = contextOf(size.nodes * 8, { teams, reserveAfter });
    this.pods = Map.groupBy(
      pods,
      ({ metadata }) => metadata.labels?.[WRAPPER_UID_LABEL],
    );
    this.pods.delete(undefined);
    for (const { metadata, status } of running)
      status.mcad.quota = { teams: metadata.namespace };
    for (const each of [...running, ...waiting]) this.store(asSubmitted(each));
    for (const each of pods) this.queue.notePod(each.metadata.uid, each);
    for (const each of nodes) this.queue.noteNode(each.metadata.name, each);
  }

  submit(priority?: number): void {
    const object = stored(this.objects.submission());
    this.store(priority ? withPriority(object, priority) : asSubmitted(object));
  }

  endJob(): void {
    const uids = [...this.pods.keys()];
    this.remove(uids[(++this.changes * 7919) % uids.length]);
  }

  cordon(): void {
    const { nodes } = this.objects;
    const node = nodes[(++this.changes * 7919) % nodes.length];
    const spec = { unschedulable: true };
    this.queue.noteNode(node.metadata.name, { ...node, spec });
  }

  /** Runs cycles until one has nothing to carry out. Returns the milliseconds of each. */
  async settle(): Promise<number[]> {
    const times = [];
    while (times.length < MOST_CYCLES) {
      // As in the controller, where the collector does much of its marking between cycles.
      await setImmediate();
      this.now += 100;
      const before = performance.now();
      const decisions = this.queue.schedule(
        this.context,
        this.now,
        SHORT_CYCLE,
      );
      times.push(performance.now() - before);
      if (!this.carryOut(decisions)) return times;
    }
    throw new Error('the queue does not come to rest');
  }

  private carryOut({ admitted, preemptions, reservations }): boolean {
    const winners = preemptions.map(({ winner }) => winner);
    const verdicts = [...admitted, ...winners].map(wrapper => [
      wrapper.object,
      this.queue.verdictOn(wrapper),
    ]);
    for (const [object, { admit, waiting, ...record }] of verdicts) {
      if (admit) this.start(object, record);
      else
        this.store({
          ...object,
          status: { mcad: { phase: 'Queued', waiting } },
        });
    }
    const victims = preemptions.flatMap(each =>
      each.isRecorded ? each.victims : [],
    );
    for (const { wrapper } of victims) this.remove(wrapper.uid);
    this.counts.admissions += admitted.length;
    this.counts.evictions += victims.length;
    this.counts.reserving += Number(reservations.length > 0);
    return verdicts.length > 0;
  }

  private start(object, record): void {
    const { name, namespace, uid } = object.metadata;
    const [{ generictemplate: job }] = object.spec.resources.GenericItems;
    const mcad = {
      ...record,
      ...{ phase: 'Running', attempts: 1, placed: true },
      admittedAt: new Date(this.now).toISOString(),
      items: [{ apiVersion: 'batch/v1', kind: 'Job', name, uid: name }],
    };
    const labels = { [WRAPPER_UID_LABEL]: uid, [POD_SET_LABEL]: '0-0' };
    const pods = record.assignment.podSets[0].nodes
      .flatMap(node => Array(node.pods).fill(node.name))
      .map((nodeName, i) => ({
        metadata: {
          namespace,
          labels,
          name: `${name}-${i}`,
          uid: `${uid}-${i}`,
        },
        spec: { ...job.spec.template.spec, nodeName },
        status: { phase: 'Running' },
      }));
    this.store({ ...object, status: { state: 'Running', mcad } });
    this.pods.set(uid, pods);
    for (const pod of pods) this.queue.notePod(pod.metadata.uid, pod);
  }

  private store(object): void {
    this.queue.noteWrapper(object.metadata.uid, object);
  }

  private remove(uid: string): void {
    for (const pod of this.pods.get(uid) ?? [])
      this.queue.notePod(pod.metadata.uid, undefined);
    this.pods.delete(uid);
    this.queue.noteWrapper(uid, undefined);
  }
}
