// Jobs that an earlier release had queued meet turns and fair share.
import { NOW } from '../__fixtures__/queueObjects';
import {
  decide,
  flatTree,
  nodesOf,
  pendingJob,
  runner,
} from '../__fixtures__/quotaObjects';
import { fitOnCluster } from '../advice/fitOnCluster';
import { fitOnSummary } from '../advice/fitOnSummary';
import { readWrapper } from '../appwrapper/model';
import { History, RecentUse } from '../scheduler';
import { PLAIN_QUEUE } from '../workloads/context';
import { podPriorityOf } from '../workloads/podPriority';
import { summarizeQueue } from './summary';

const caps = { ...PLAIN_QUEUE.caps, classes: new Map([['high', 1000]]) };
/** What each release records of a wrapper whose pods name no class. */
const [EARLIER, TODAY] = [{}, { podPriority: { value: 0 } }];

const queued = (name, namespace, age, record) => ({
  ...pendingJob(name, 1, { namespace, age }),
  status: { mcad: { phase: 'Queued', ...record } },
});

const SHARING = { halfLife: 86_400_000, caps };
const afterHeavyUse = () =>
  new History(
    new RecentUse(new Map([['teams=a', { hours: 900, size: 0, since: NOW }]])),
  );

function ofHighClass(wrapper) {
  const [{ generictemplate }] = wrapper.spec.resources.GenericItems;
  generictemplate.spec.template.spec.priorityClassName = 'high';
  return wrapper;
}

/** Its name says its leaf, and a capital that the earlier release queued it. They are submitted in this order. */
const submitted = (...jobs) =>
  jobs.map((given, index) => {
    const [name, { gpus = 1, isHigh, ...spec } = {}] = [given].flat();
    const leaf = name[0].toLowerCase();
    const options = { leaf, namespace: leaf, age: 100 - index, ...spec };
    const record = leaf === name[0] ? TODAY : EARLIER;
    const job = {
      ...pendingJob(name, gpus, options),
      status: { mcad: { phase: 'Queued', ...record } },
    };
    return isHigh ? ofHighClass(job) : job;
  });
const HIGH = { isHigh: true };

describe.each([false, true])('with preemption %s', preemption => {
  const decideOn = (jobs, { gpus = 8, ...more } = {}) =>
    decide({
      ...{ ...SHARING, preemption, recall: afterHeavyUse },
      trees: flatTree(64, { a: 0, b: 0, o: 32 }),
      ...{ nodes: nodesOf(gpus), waiting: submitted(...jobs), ...more },
    });

  it.each([
    ['a team with less use', ['A1', 'B1', 'A2', 'b2'], 'A1 B1 A2 b2'],
    ['a class in its leaf', ['O1', 'O2', ['o3', HIGH]], 'O1 O2 o3'],
    ['a class in another', ['A1', ['b1', HIGH]], 'A1 b1'],
    ['one behind a class', ['A1', 'b1', ['a2', HIGH]], 'A1 b1 a2'],
    [
      'one behind a priority',
      ['A1', 'b1', ['a2', { priority: 5 }]],
      'a2 A1 b1',
    ],
  ])('an older job is not passed for %s', (_, jobs, order) => {
    expect(decideOn(jobs).admitted.join(' ')).toBe(order);
  });

  it.each([
    ['an owner passes an older borrower', ['A1', 'o1'], 'o1 A1'],
    ['a priority passes it', ['A1', ['b1', { priority: 5 }]], 'b1 A1'],
    ['later jobs go by use', ['A1', 'a2', 'b1'], 'A1 b1 a2'],
    ['and by class', ['O1', 'o2', ['o3', HIGH]], 'O1 o3 o2'],
    [
      'also past one that cannot start',
      [['A1', { gpus: 9 }], 'a2', 'b1'],
      'b1 a2',
    ],
  ])('%s', (_, jobs, order) => {
    expect(decideOn(jobs).admitted.join(' ')).toBe(order);
  });

  it.each([
    ['an idle team', 'b1'],
    ['a class', ['a2', HIGH]],
  ])('the reservation of an older job holds against %s', (_, later) => {
    const { admitted, why } = decideOn([['A1', { gpus: 8 }], later], {
      running: [runner('busy', 4, 'n1', { leaf: 'o' })],
      reserveAfter: 0,
    });

    expect(admitted).toEqual([]);
    expect(why.A1.reason).toBe('Reserved');
  });
});

describe('those that wait', () => {
  const named = { ...TODAY, trace: { submitter: 'ana' } };
  const lineOf = record => [
    queued('a1', 'a', 9, record),
    queued('a2', 'a', 8, record),
    queued('a3', 'a', 7, record),
    queued('b1', 'b', 6, record),
    queued('a4', 'a', 2, named),
    queued('a5', 'a', 1, named),
    queued('c1', 'c', 0, TODAY),
  ];

  it.each([
    ['keep their order, ahead of later ones', EARLIER, 'a1 a2 a3 b1 a4 c1 a5'],
    ['take turns only if queued today', TODAY, 'a1 b1 c1 a4 a2 a5 a3'],
  ])('%s', (_, record, order) => {
    const { admitted } = decide({ caps, waiting: lineOf(record) });

    expect(admitted.join(' ')).toBe(order);
  });

  it('are ahead of a newcomer for fit, with either rights', () => {
    const waiting = lineOf(EARLIER).slice(0, 4);
    const running = [runner('full', 8, 'n1')];
    const { plan } = decide({ caps, running, waiting });
    const summary = summarizeQueue(plan.queue, plan);
    const newcomer = pendingJob('new', 1, { namespace: 'b' });
    const sight = { summary, wrappers: waiting.slice(3) };
    const [{ wrapper, pods }] = running;
    const wrappers = [wrapper, ...waiting];
    const all = { summary, wrappers, pods, nodes: nodesOf(8) };

    expect(fitOnSummary([newcomer], sight, NOW)[0].position).toBe(5);
    expect(fitOnCluster([newcomer], all, NOW)[0].position).toBe(5);
  });
});

describe('those that run', () => {
  const ofClass = ofHighClass(runner('any', 1, 'n1').wrapper);
  const podPriority = podPriorityOf(readWrapper(ofClass), caps.classes);

  function victimsOf(record, leaves = { a: 0, b: 0 }, winner = 'b1') {
    const options = { leaf: 'a', priority: 0, record };
    return decide({
      ...{ ...SHARING, preemption: true },
      ...{ trees: flatTree(2, leaves), nodes: nodesOf(2) },
      running: [1, 2].map(age =>
        runner(`a${age}`, 1, 'n1', { ...options, age }),
      ),
      waiting: submitted(winner),
      recall: afterHeavyUse,
    }).victims;
  }

  it("are not evicted for their team's use, also once their class is recorded", () => {
    expect(podPriority.value).toBe(1000);
    expect(victimsOf(EARLIER)).toEqual([]);
    expect(victimsOf({ podPriority })).toEqual([]);
    expect(victimsOf(TODAY)).toEqual(['a1']);
  });

  it("are evicted for a later job's priority, and not for its class", () => {
    expect(victimsOf(EARLIER, undefined, ['a3', HIGH])).toEqual([]);
    expect(victimsOf(TODAY, undefined, ['a3', HIGH])).toEqual(['a1']);
    expect(victimsOf(EARLIER, undefined, ['a3', { priority: 5 }])).toEqual([
      'a1',
    ]);
  });

  it('still give an owner its quota back', () => {
    expect(victimsOf(EARLIER, { a: 0, b: 1 })).toEqual(['a1']);
  });
});
