import { toTimestamp } from '../../kube';
import { installed } from '../__fixtures__/Agent';
import { MINUTE, node, nodeNames, SECOND } from '../__fixtures__/manifests';
import { packBaselines } from './baselines';
import { jobPodEnd, judgeJobs } from './jobVerdict';
import { canaryQueries, noteAnswer } from './queryVerdict';

const GPU = 'nvidia.com/gpu';
const READY = { type: 'Ready', status: 'True' };
const waves = [1, 2].map(replicas => ({ replicas, duration: '40s' }));

const report = ({ world }, name, status) =>
  world.api.patch(node(name), { status });
const pressure = (agent, name) => {
  const lastTransitionTime = toTimestamp(agent.world.now);
  const condition = {
    type: 'DiskPressure',
    status: 'True',
    lastTransitionTime,
  };
  report(agent, name, { conditions: [READY, condition] });
};
const evidenceOf = agent => agent.replicaSet('v2').status.evidence;

/** Four nodes with GPUs, and `v2` ready on `n1`. */
function inFirstWave(verdicts, before = _agent => {}) {
  const agent = installed(4, { canary: { waves, verdicts } });
  for (const name of nodeNames(4)) {
    report(agent, name, { allocatable: { [GPU]: '8' } });
  }
  before(agent);
  agent.update('v2').until('Canary running');
  return agent.wait(5 * SECOND);
}

/** What is left a minute later. */
function outcome(agent) {
  const { state, reason } = agent.wait(MINUTE).status;
  const { wave, verdicts } = evidenceOf(agent);
  const open = verdicts.filter(each => each.state !== 'Passing');
  return {
    state,
    reason,
    wave,
    verdicts: open,
    old: agent.nodesWith('v1').length,
  };
}

const rolledBack = (reason, message) => ({
  state: 'Canary Failed',
  reason,
  wave: 1,
  verdicts: [{ state: 'Tripped', message }],
  old: 4,
});

function eventsToTheEnd(agent) {
  agent.until(() => !agent.status.canary);
  return agent.events;
}

describe('node health', () => {
  const verdicts = { nodeHealth: { grace: '10s' } };

  it('fails on a condition that the node gains', () => {
    const agent = inFirstWave(verdicts);
    pressure(agent, 'n1');
    expect(outcome(agent)).toMatchObject(
      rolledBack('NodeUnhealthy', 'Node n1 has DiskPressure since its update'),
    );
  });

  it('fails on a node that goes NotReady', () => {
    const agent = inFirstWave(verdicts);
    agent.world.putNode('n1', { ready: 'False' });
    expect(agent.wait(MINUTE).status.reason).toBe('NodeUnhealthy');
  });

  it('does not blame a good canary for a node that was down, or under pressure, before', () => {
    const agent = inFirstWave(verdicts, each => {
      each.world.putNode('n1', { ready: 'Unknown' });
      for (const name of ['n2', 'n3', 'n4']) pressure(each, name);
      each.wait(SECOND);
    });
    expect(agent.status.canary.nodes).toEqual(['n2']);
    expect(eventsToTheEnd(agent)).toContain('CanaryPromoted');
  });

  it('holds, and does not fail, while the other nodes have the same trouble', () => {
    const agent = inFirstWave(verdicts);
    for (const name of nodeNames(4)) pressure(agent, name);
    expect(agent.wait(MINUTE).condition('Ready').reason).toBe(
      'AwaitingVerdict',
    );
  });

  it('can pause until a person resumes', () => {
    const agent = inFirstWave({ nodeHealth: { grace: '0s', action: 'Pause' } });
    pressure(agent, 'n1');
    expect(agent.wait(MINUTE).status).toMatchObject({
      state: 'Canary Paused',
      reason: 'NodeUnhealthy',
    });
    expect(eventsToTheEnd(agent.act('resume'))).toContain('CanaryPromoted');
  });

  it('holds the wave if it trips after a resume that overruled another verdict', () => {
    const pauses = { grace: '0s', action: 'Pause' };
    const agent = inFirstWave({ nodeHealth: pauses, resources: pauses });
    report(agent, 'n1', { allocatable: { [GPU]: '7' } });
    agent.until('Canary paused');
    agent.act('resume').wait(SECOND);
    pressure(agent, 'n1');
    expect(agent.wait(5 * MINUTE).status.canary?.wave).toBe(1);
    expect(agent.condition('Ready')).toMatchObject({
      reason: 'AwaitingVerdict',
      message: expect.stringContaining('n1 has DiskPressure'),
    });
    report(agent, 'n1', { conditions: [READY] });
    expect(eventsToTheEnd(agent)).toContain('CanaryPromoted');
  });
});

describe('resources', () => {
  const verdicts = { resources: { grace: '10s' } };
  const LOST = `Node n1 offers 7 ${GPU}, and offered 8 before its update`;
  const offer = (agent, count) =>
    report(agent, 'n1', { allocatable: { [GPU]: count } });

  it('forgives a loss that ends within the grace', () => {
    const agent = inFirstWave(verdicts);
    offer(agent, '0');
    offer(agent.wait(5 * SECOND), '8');
    expect(eventsToTheEnd(agent)).toContain('CanaryPromoted');
  });

  it('fails on one that lasts', () => {
    const agent = inFirstWave(verdicts);
    offer(agent, '7');
    expect(outcome(agent)).toMatchObject(rolledBack('ResourcesLost', LOST));
  });

  it('holds a fix to what the node offered before the version that it replaces', () => {
    const agent = inFirstWave(verdicts);
    offer(agent, '7');
    agent.wait(SECOND).update('v3').wait(MINUTE);
    expect(agent.status.revisions.at(-1).failure.message).toBe(LOST);
  });

  it('keeps the baselines of 5,000 nodes within 51 kB', () => {
    const baseline = { resources: { [GPU]: '8' }, problems: [] };
    const packed = packBaselines(
      new Map(nodeNames(5000).map(n => [node(n), baseline])),
    );
    expect(JSON.stringify(packed).length).toBeLessThan(51_000);
  });
});

describe('job failures', () => {
  let made = 0;
  const ends = (now, [count, on, failed, job]) =>
    Array.from({ length: count }, () => ({
      job: job ?? `job-${++made}`,
      pod: `pod-${++made}`,
      node: on,
      startedAt: now,
      endedAt: now,
      failed,
    }));
  function end(agent, ...groups) {
    const jobEnds = groups.flatMap(group => ends(agent.world.now, group));
    agent.world.verdictInputs = { jobEnds };
    return agent.wait(0);
  }
  const judged = () => inFirstWave({ jobFailures: {} });

  it('adds to the stored counts, when the earlier pods are gone', () => {
    const agent = end(judged(), [3, 'n1', true], [20, 'n2', false]);
    end(agent.wait(20 * SECOND), [2, 'n1', true]);
    expect(outcome(agent)).toMatchObject(
      rolledBack(
        'JobsFailing',
        '5 of 5 jobs failed on updated nodes, and 0 of 20 on the others',
      ),
    );
  });

  it('passes jobs that fail equally everywhere', () => {
    const groups = nodeNames(4).flatMap(on => [
      [40, on, true],
      [10, on, false],
    ]);
    expect(eventsToTheEnd(end(judged(), ...groups))).toContain(
      'CanaryPromoted',
    );
  });

  it('counts a job of many pods once, and writes once for many jobs', () => {
    const agent = judged();
    const writes = agent.world.writes.length;
    end(agent, [50, 'n1', true, 'large'], [30, 'n2', false]).wait(25 * SECOND);
    expect(agent.world.writes.length - writes).toBe(1);
    expect(evidenceOf(agent).jobs).toMatchObject({
      updated: { failed: 1 },
      others: { succeeded: 30 },
    });
  });

  it('counts no job twice, though it remembers only the latest', () => {
    const jobEnds = [1, 2, 3].flatMap(at =>
      ends(at * SECOND, [700, 'n2', false]),
    );
    const look = (stored, now) =>
      judgeJobs(
        { action: 'Fail', minCases: 5 },
        {
          slots: [],
          others: [{ node: node('n2') }],
          since: toTimestamp(0),
          waves: 1,
          jobEnds,
          stored,
          now,
        },
      ).jobs;
    const first = look(look(undefined, 0), MINUTE);
    expect(first.counted).toHaveLength(10_000);
    expect(look(first, 2 * MINUTE).others.succeeded).toBe(2100);
  });

  it.each([
    [true, {}, {}],
    [undefined, { deletionTimestamp: toTimestamp(0) }, {}],
    [undefined, {}, { reason: 'Evicted' }],
    [
      undefined,
      {},
      { conditions: [{ type: 'DisruptionTarget', status: 'True' }] },
    ],
  ])('gives %s for a failed pod with %j %j', (failed, metadata, status) => {
    const pod = {
      metadata,
      spec: { nodeName: 'n1' },
      status: { phase: 'Failed', ...status },
    };
    expect(jobPodEnd(pod, 'job', 0)?.failed).toBe(failed);
  });
});

describe('a query', () => {
  const rule = { name: 'errors', query: 'e{node=~"$updatedNodes"}', max: 1 };
  const afterItsTime = () => inFirstWave({ prometheus: [rule] }).wait(MINUTE);
  function answer(agent, ...answers) {
    const [query] = canaryQueries(agent.object);
    const reading = answers.reduce(
      (before, each) =>
        noteAnswer(query, before, { at: agent.world.now, answer: each }),
      undefined,
    );
    agent.world.verdictInputs = { readings: new Map([[query.key, reading]]) };
    return agent.wait(10 * SECOND);
  }

  it('holds on no data, NaN, an error and one bad answer, and passes one wave on a good one', () => {
    const agent = afterItsTime();
    for (const each of [[], [0, NaN], [-Infinity], 'timed out', [2]]) {
      expect(answer(agent, each).status.canary.wave).toBe(1);
      expect(agent.condition('Ready').reason).toBe('AwaitingVerdict');
    }
    expect(answer(agent, [1]).wait(MINUTE).status.canary.wave).toBe(2);
    expect(canaryQueries(agent.object)[0].query).toBe('e{node=~"(n1|n2)"}');
  });

  it('fails on two bad answers in a row', () => {
    const agent = answer(afterItsTime(), [0, 2], [0, 3]);
    expect(outcome(agent)).toMatchObject(
      rolledBack('QueryFailed', 'Query errors gave 3, above the max of 1'),
    );
  });
});
