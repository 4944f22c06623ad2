import { GPU, meta, node } from '../../__fixtures__/queueObjects';
import {
  decide,
  flatTree,
  runner,
  pendingJob,
} from '../../__fixtures__/quotaObjects';
import { HOLD_TAINT, holdTaint } from '../../placement';
import { isSameCause } from '../../appwrapper/lifecycle/queued';
import { tell } from './othersNames';
import { viewWrapper } from './wrapperView';

const reading = (...keys) => ({
  rollouts: keys.map(key => {
    const [namespace, name] = key.split('/');
    return { metadata: meta(name, { namespace }) };
  }),
});
const stored = mcad => ({
  ...pendingJob('mine', 1),
  status: { mcad: { phase: 'Queued', ...mcad } },
});

describe('a wait for held nodes', () => {
  const LONG = `ops/${'driver'.repeat(20)}`;
  const heldBy = (...rollouts) =>
    decide({
      nodes: rollouts.map((key, i) =>
        node(`n${i}`, { [GPU]: 8 }, { taints: [holdTaint(key)] }),
      ),
      waiting: [pendingJob('mine', 1)],
    }).why.mine;

  it('is stored with no name', () => {
    expect(JSON.stringify(heldBy('speech/asr-net'))).not.toMatch(/speech|asr/);
  });

  it.each([
    [[], ''],
    [['vision/asr-net'], ''],
    [['speech/asr-net'], ' by the roll-out speech/asr-net'],
    [['speech/asr-net', LONG], ` by the roll-out ${LONG} and speech/asr-net`],
  ])('names to a reader of %j only those', (keys, by) => {
    const object = stored({ waiting: heldBy('speech/asr-net', LONG) });

    expect(viewWrapper(object, undefined, reading(...keys)).message).toBe(
      `No node can take its pods: 2 held for an update${by}.`,
    );
  });

  it('is written again when the roll-out changes, or is named in its sentence', () => {
    const now = heldBy('speech/asr-net');
    const earlier = { ...now, heldBy: undefined };

    expect(isSameCause(now, heldBy('speech/asr-net'))).toBe(true);
    expect(isSameCause(now, heldBy('ops/driver'))).toBe(false);
    expect(isSameCause(now, earlier)).toBe(false);
  });
});

it('names the owner of reclaimed quota only to those who may see that node', () => {
  const { mine: eviction } = decide({
    preemption: true,
    trees: flatTree(8, { speech: 4, vision: 4 }),
    running: [runner('mine', 8, 'n1', { leaf: 'vision' })],
    waiting: [pendingJob('theirs', 4, { leaf: 'speech', namespace: 'other' })],
  }).eviction;
  const { message } = eviction;
  const time = '2026-03-01T12:00:00Z';
  const object = stored({
    phase: 'Removing',
    ending: { result: 'Requeued', reason: 'Preempted', message },
    preemptions: [{ ...eviction, time }],
    earlierAttempts: [
      { admittedAt: '2026-03-01T11:00:00Z', endedAt: time, message },
    ],
  });
  const toldTo = viewer => {
    const view = viewWrapper(object, undefined, viewer);
    return [view, ...view.preemptions, ...view.earlierAttempts].map(
      each => each.message,
    );
  };
  const thrice = words => Array(3).fill(expect.stringContaining(words));

  expect(message).not.toMatch(/speech|theirs/);
  expect(toldTo({})).toEqual(thrice('which "speech" in the quota tree'));
  expect(toldTo({ seesQuota: () => false })).toEqual(
    thrice('which its owner in the quota tree'),
  );
});

it.each([
  [
    '1 cordoned, 2 held for an update by the roll-out ops/gpu.driver and speech/asr-net. Nothing is held for it.',
    '1 cordoned, 2 held for an update by the roll-out ops/gpu.driver. Nothing is held for it.',
  ],
  [
    'east: 1 held for an update by the roll-out speech/asr-net. west: 1 held for an update by the roll-out speech/…',
    'east: 1 held for an update. west: 1 held for an update…',
  ],
  [
    `1 node(s) had untolerated taint {${HOLD_TAINT}: speech.asr-net}, 1 node(s) had untolerated taint {gpu: true}.`,
    `1 node(s) had untolerated taint {${HOLD_TAINT}}, 1 node(s) had untolerated taint {gpu: true}.`,
  ],
  [
    'it ran on borrowed quota, which "speech" in the quota tree "teams" needs back.',
    'it ran on borrowed quota, which its owner in the quota tree "teams" needs back.',
  ],
])('takes the names out of a stored sentence: %s', (text, told) => {
  const viewer = { ...reading('ops/gpu.driver'), seesQuota: () => false };
  expect(tell(text, viewer)).toBe(told);
});
