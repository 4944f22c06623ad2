import {
  guideEntry,
  guideToRollout,
  guideToWrapper,
  REASON_GUIDE,
} from './reasonGuide';

const ENTRIES = Object.entries(REASON_GUIDE).flatMap(([group, entries]) =>
  Object.keys(entries).map(reason =>
    guideEntry(group as keyof typeof REASON_GUIDE, reason),
  ),
);

it('says of each reason what it means, and then what to do', () => {
  const short = ENTRIES.filter(each => !/\. \S.*\.$/.test(each.text));

  expect(short).toEqual([]);
});

it('gives each entry an anchor of its own', () => {
  expect(new Set(ENTRIES.map(each => each.path)).size).toBe(ENTRIES.length);
});

it('links to an entry only where the docs have an address', () => {
  expect(guideEntry('Waiting', 'NeverFits', '').url).toBeUndefined();
  expect(
    guideEntry('Waiting', 'NeverFits', 'https://example.test/mcad/').url,
  ).toBe(
    'https://example.test/mcad/docs/reference/reasons.md#waiting-neverfits',
  );
});

const anchorOf = entry => entry?.path.split('#')[1];

it.each([
  ['Waiting', 'Unschedulable', 'waiting-unschedulable'],
  ['Stopping', 'Unschedulable', 'ended-unschedulable'],
  ['On hold', 'Suspended', 'waiting-suspended'],
  ['Failed', 'TimeLimit', 'ended-timelimit'],
  ['Stopping', 'TurnedDown', 'ended-turneddown'],
  ['Unknown', 'MemberUnreachable', 'member-memberunreachable'],
  ['Completed', 'ItemsCompleted', undefined],
  ['Running', undefined, undefined],
  ['Waiting', 'OfALaterRelease', undefined],
  ['Waiting', 'constructor', undefined],
] as const)(
  'points a job that is %s with %s to %s',
  (stage, reason, anchor) => {
    expect(anchorOf(guideToWrapper({ stage, reason }))).toBe(anchor);
  },
);

it.each([
  ['in progress', 'AwaitingGate', undefined, 'roll-out-awaitinggate'],
  ['in progress', 'NoProgress', 'NoProgress', 'roll-out-noprogress'],
  ['failed', 'UpdateFailed', 'ResourcesLost', 'canary-resourceslost'],
  ['failed', 'CanaryFailed', 'Manually failed', 'canary-manually-failed'],
  ['failed', 'CanaryFailed', 'OOMKilled', 'canary-any-other'],
  ['done', 'Complete', undefined, undefined],
] as const)(
  'points a roll-out that is %s with %s and the cause %s to %s',
  (verdict, reason, why, anchor) => {
    const cause = why && { reason: why, message: '' };

    expect(anchorOf(guideToRollout({ verdict, reason, cause }))).toBe(anchor);
  },
);
