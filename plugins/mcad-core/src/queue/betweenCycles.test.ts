// What lasts between cycles must be what a controller that has just started would work out.
import fc from 'fast-check';
import { firstCycle } from '../__fixtures__/firstCycle';
import { deployed, GPU, NOW, pod } from '../__fixtures__/queueObjects';
import {
  decide,
  forestOf,
  runner,
  pendingJob,
} from '../__fixtures__/quotaObjects';
import { clusterOf, clusterPlan } from '../__fixtures__/randomCluster';
import { readWrapper } from '../appwrapper/model';
import { toMicroTime, toTimestamp } from '../kube';
import { PLAIN_QUEUE } from '../workloads/context';
import { Members } from '../workloads/members/Members';
import { Queue } from './Queue';
import { summarizeQueue } from './summary';

const withMetadata = (object, more) => ({
  ...object,
  metadata: { ...object.metadata, ...more },
});
const withRecord = (object, more) => ({
  ...object,
  status: { ...object.status, mcad: { ...object.status?.mcad, ...more } },
});
const deleted = object =>
  withMetadata(object, { deletionTimestamp: toTimestamp(NOW + 30_000) });
const gone = () => undefined;
const same = object => object;

/** What may become of an object of each kind. With `same`, one that has gone comes back. */
const CHANGES = {
  wrappers: [
    gone,
    same,
    deleted,
    each => withRecord(each, { phase: 'Finished' }),
    each => ({ ...each, spec: { ...each.spec, suspend: true } }),
  ],
  pods: [
    gone,
    same,
    deleted,
    each => ({ ...each, status: { phase: 'Succeeded' } }),
  ],
  nodes: [
    gone,
    same,
    each => ({ ...each, spec: { unschedulable: !each.spec.unschedulable } }),
  ],
  resourceQuotas: [
    gone,
    same,
    (each, n) => ({ ...each, spec: { hard: { [`requests.${GPU}`]: n } } }),
    (each, n) => ({ ...each, status: { used: { [`requests.${GPU}`]: n } } }),
  ],
};
const NOTE = { wrappers: 'noteWrapper', pods: 'notePod', nodes: 'noteNode' };

/** A queue that hears of each change, and has what it decides recorded. */
class Follower {
  queue = new Queue();
  objects = {
    wrappers: new Map(),
    pods: new Map(),
    nodes: new Map(),
    resourceQuotas: new Map(),
  };

  constructor(plan) {
    const { subtrees, settings, ...all } = clusterOf(plan);
    this.all = all;
    this.context = { ...PLAIN_QUEUE, settings, forest: forestOf(subtrees) };
  }

  set(kind, { metadata }, object) {
    const key = kind === 'nodes' ? metadata.name : metadata.uid;
    if (object) this.objects[kind].set(key, object);
    else this.objects[kind].delete(key);
    this.queue[NOTE[kind]]?.(key, object);
  }

  change([kind, which, how]) {
    const first = this.all[kind][which % this.all[kind].length];
    if (!first) return;
    const known = this.list(kind).find(
      each => each.metadata.uid === first.metadata.uid,
    );
    this.set(
      kind,
      first,
      CHANGES[kind][how % CHANGES[kind].length](known ?? first, which),
    );
  }

  list(kind) {
    return [...this.objects[kind].values()];
  }

  cluster() {
    const lists = Object.keys(CHANGES).map(kind => [kind, this.list(kind)]);
    return { ...this.context, ...Object.fromEntries(lists) };
  }

  record({ preemptions }) {
    const time = toMicroTime(NOW);
    for (const object of this.list('wrappers')) {
      const { admit, waiting, ...recorded } =
        this.queue.verdictOn(readWrapper(object)) ?? {};
      if (admit) this.set('wrappers', object, deployed(object, recorded));
      if (waiting)
        this.set(
          'wrappers',
          object,
          withRecord(object, { phase: 'Queued', waiting }),
        );
    }
    for (const {
      wrapper: { object },
      eviction,
    } of preemptions.flatMap(each => (each.isRecorded ? each.victims : []))) {
      const record = {
        phase: 'Removing',
        removingSince: time,
        preemptions: [{ ...eviction, time }],
      };
      this.set('wrappers', object, withRecord(object, record));
    }
  }
}

function told(queue, decisions, wrappers) {
  return {
    verdicts: wrappers.map(each => queue.verdictOn(readWrapper(each))),
    victims: decisions.preemptions.map(({ victims }) =>
      victims.map(each => each.wrapper.name),
    ),
    summary: summarizeQueue(queue, decisions),
    wakeAt: decisions.wakeAt,
  };
}

it('decides as from cold, whatever has come and gone, and in whatever order', () => {
  const change = fc.tuple(
    fc.constantFrom(
      'wrappers',
      'wrappers',
      'pods',
      'pods',
      'pods',
      'nodes',
      'resourceQuotas',
    ),
    fc.nat(11),
    fc.nat(59),
  );
  const rounds = fc.array(fc.array(change, { maxLength: 8 }), {
    minLength: 6,
    maxLength: 6,
  });
  const property = fc.property(
    clusterPlan,
    fc.nat(3),
    rounds,
    (plan, unseen, changes) => {
      const follower = new Follower(plan);
      const { queue, all } = follower;
      for (const kind of Object.keys(CHANGES)) {
        for (const each of all[kind].slice(kind === 'wrappers' ? unseen : 0))
          follower.set(kind, each, each);
      }
      for (const round of [[], ...changes]) {
        for (const each of round) follower.change(each);
        const cluster = follower.cluster();
        const decisions = queue.schedule(cluster, NOW);
        const cold = firstCycle(cluster, NOW);
        expect(told(queue, decisions, cluster.wrappers)).toEqual(
          told(cold.queue, cold, cluster.wrappers),
        );
        follower.record(decisions);
      }
    },
  );

  fc.assert(property, {
    seed: 21,
    numRuns: 100,
    unbiased: true,
    endOnFailure: true,
  });
});

it('frees the capacity of pods that were seen before their wrapper, and have gone since', () => {
  const early = runner('early', 8, 'n1');
  const { queue } = decide({
    pods: early.pods,
    waiting: [pendingJob('next', 8)],
  }).plan;

  queue.noteWrapper(
    'uid-early',
    withRecord(early.wrapper, { phase: 'Finished' }),
  );
  queue.notePod('uid-early-0', undefined);

  expect(queue.schedule(queue.feed.context, NOW).admitted).toHaveLength(1);
});

it("keeps nothing of a hub's own pods once they have gone", () => {
  const queue = new Queue();
  queue.notePod('uid-p', deleted(pod('p', {}, { on: 'n1' })));
  queue.notePod('uid-p', undefined);

  queue.schedule(
    { ...PLAIN_QUEUE, members: new Members('hub', 'ordered') },
    NOW,
  );

  expect(queue.feed.ownCluster.groups.stale.size).toBe(0);
});
