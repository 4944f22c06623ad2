// A search for victims that has weighed thousands of jobs in vain waits before it is repeated.
import { NOW } from '../__fixtures__/queueObjects';
import {
  decide,
  nodesOf,
  pendingJob,
  runner,
} from '../__fixtures__/quotaObjects';
import { Backoff } from '../scheduler/Backoff';

const urgent = (name, gpus = 8) => pendingJob(name, gpus, { priority: 5 });

/** Half of each node is within the reach of an urgent job, and the other half is not. */
function halfInReach(size, waiting, settings = {}) {
  const running = Array.from({ length: size }, (_, i) => [
    runner(`low${i}`, 4, `n${i + 1}`, { age: 3600 * i }),
    runner(`high${i}`, 4, `n${i + 1}`, { priority: 9 }),
  ]).flat();
  const { plan } = decide({
    nodes: nodesOf(...Array(size).fill(8)),
    preemption: true,
    running,
    waiting,
    ...settings,
  });
  const { queue } = plan;
  return {
    wakeAt: plan.wakeAt,
    weighed: () => queue.feed.scheduler.snapshot.weighed,
    submit: object => queue.noteWrapper(object.metadata.uid, object),
    end(name) {
      const job = running.find(each => each.wrapper.metadata.name === name);
      queue.noteWrapper(job.wrapper.metadata.uid, undefined);
      queue.notePod(job.pods[0].metadata.uid, undefined);
    },
    cycle(afterMs) {
      const { preemptions, admitted, wakeAt } = queue.schedule(
        queue.feed.context,
        NOW + afterMs,
      );
      return {
        admitted: admitted.map(({ name }) => name),
        victims: preemptions.flatMap(({ victims }) =>
          victims.map(({ wrapper }) => wrapper.name),
        ),
        wakeAfter: wakeAt && wakeAt - NOW,
      };
    },
  };
}

it('repeats a small search at once', () => {
  const cluster = halfInReach(100, [urgent('stuck')]);

  cluster.end('high7');

  expect(cluster.cycle(1).victims).toEqual(['low7']);
});

it('makes up for a large search when its pause ends, and only after a change', () => {
  const cluster = halfInReach(1000, [urgent('stuck')]);
  expect(cluster.wakeAt).toBeUndefined();

  cluster.end('high7');

  expect(cluster.cycle(1)).toMatchObject({ victims: [], wakeAfter: 2000 });
  expect(cluster.cycle(2000).victims).toEqual(['low7']);
});

it('holds back neither a start nor the search for another shape', () => {
  const cluster = halfInReach(1000, [urgent('stuck')]);

  cluster.end('high7');
  cluster.end('low7');
  cluster.submit(pendingJob('half', 4, { priority: 4 }));
  const { admitted, victims } = cluster.cycle(1);

  expect([admitted, victims.length]).toEqual([['stuck'], 1]);
});

it('doubles the pause with each failure, up to half a minute', () => {
  const cluster = halfInReach(1000, [urgent('stuck')]);
  const pauses = [];

  for (let [time, i] = [0, 0]; i < 6; i++) {
    cluster.submit(pendingJob(`other${i}`, 8));
    const { wakeAfter } = cluster.cycle(time + 1);
    pauses.push(wakeAfter - time);
    cluster.cycle((time = wakeAfter));
  }

  expect(pauses).toEqual([2000, 4000, 8000, 16_000, 30_000, 30_000]);
});

it('comes to rest, though the pauses of two end at different times', () => {
  const cluster = halfInReach(1000, [urgent('first')]);
  cluster.submit(urgent('second', 7));
  cluster.cycle(500);
  cluster.submit(pendingJob('other', 8));

  expect([600, 2000, 2500].map(ms => cluster.cycle(ms).wakeAfter)).toEqual([
    2000,
    2500,
    undefined,
  ]);
});

it('weighs nothing during a pause, not even to tell of a guaranteed run time', () => {
  const cluster = halfInReach(1000, [urgent('stuck')], {
    guaranteedRunTime: 60_000,
  });
  const before = cluster.weighed();

  cluster.submit(pendingJob('other', 8));
  cluster.cycle(1);

  expect([before >= 2000, cluster.weighed()]).toEqual([true, before]);
});

it('does not pause one of the class that has fewer reservations to spare', () => {
  const [backoff, peers] = [new Backoff(), {}];

  backoff.noteFailure(peers, NOW, { cost: 2000, behind: 1 });

  expect([0, 1, 2].map(behind => backoff.has(peers, behind))).toEqual([
    false,
    true,
    true,
  ]);
});
