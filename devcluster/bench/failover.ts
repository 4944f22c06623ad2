// How long dispatching stops when the leader goes, with two replicas and the default Lease.
import { setTimeout as sleep } from 'node:timers/promises';
import { APP_WRAPPERS } from '@mcad/core';
import { wrappedJob } from '../e2e/__fixtures__/wrappers';
import { follow, nodesOf, RECORDED } from '../e2e/faults/__fixtures__/rig';
import { checkRun, Replicas } from '../src';
import {
  benchmark,
  median,
  printTable,
  reportProblems,
  setting,
  target,
  withCluster,
} from './harness/benchmark';
import { Submitter } from './harness/Submitter';
import { untilCount } from './harness/untilCount';

const ROUNDS = setting('ROUNDS', 2);
const IN_FLIGHT = 60;
/** Apart from the timed wrapper, which would otherwise wait its turn behind them. */
const BUSY = 'busy';

let submitted = 0;

/** Leaves the leader in the middle of more work than the nodes can take. */
async function keepBusy({ client }) {
  await Promise.all(
    Array.from({ length: IN_FLIGHT }, () =>
      client.create(
        APP_WRAPPERS,
        undefined,
        wrappedJob(`busy-${++submitted}`, {
          namespace: BUSY,
          gpus: 1,
          seconds: 0,
        }),
      ),
    ),
  );
}

async function run(cluster) {
  await cluster.createNamespace(BUSY);
  const replicas = new Replicas(cluster, {});
  const submitter = await Submitter.start(cluster);
  const wrappers = await follow(cluster, APP_WRAPPERS, { namespace: BUSY });
  const busyEnds = () =>
    untilCount(
      wrappers,
      submitted,
      ({ status }) => status?.state === 'Completed',
    );
  /** Seconds from the signal until a wrapper submitted after it has its Job. */
  const afterSignal = async signal => {
    const leader = await replicas.leader();
    const started = performance.now();
    await replicas.end(leader, signal);
    await submitter.atOnce(1);
    return (performance.now() - started) / 1000;
  };
  const afterFreeze = async () => {
    let seconds;
    const started = performance.now();
    await replicas.freezeLeader(async () => {
      await submitter.atOnce(1);
      seconds = (performance.now() - started) / 1000;
      await busyEnds();
    });
    return seconds;
  };
  const cases = [
    {
      name: 'Clean stop',
      most: 2,
      rounds: ROUNDS * 2,
      go: () => afterSignal('SIGTERM'),
    },
    {
      name: 'kill -9',
      most: 20,
      rounds: ROUNDS,
      go: () => afterSignal('SIGKILL'),
    },
    { name: 'Frozen, then thawed', most: 20, rounds: 1, go: afterFreeze },
  ].map(each => ({ ...each, times: [] }));
  for (const { rounds, go, times } of cases) {
    while (times.length < rounds) {
      await replicas.ready();
      await replicas.leader();
      // So that the signal falls anywhere between two renewals.
      await sleep(Math.random() * 2000);
      await keepBusy(cluster);
      times.push(await go());
      await busyEnds();
    }
  }
  await replicas.leader();
  await sleep(2000);
  printTable([
    ['The leader meets', 'Times', 'Median, s', 'Slowest, s'],
    ...cases.map(({ name, times }) => [
      name,
      times.length,
      median(times),
      Math.max(...times),
    ]),
  ]);
  for (const { name, times, most } of cases)
    target(`${name}, s`, Math.max(...times), most);
  const { violations } = await checkRun(cluster);
  // The timed wrappers run for ever.
  const unexpected = violations.filter(
    ({ rule, subject }) => rule !== 'NeverEnded' || !subject.includes('/job-'),
  );
  reportProblems([
    ...unexpected.map(each => JSON.stringify(each)),
    ...replicas.crashed.map(each => each.error('crashed').message),
  ]);
}

benchmark(() => withCluster(nodesOf(5, { gpus: 8 }), run, RECORDED));
