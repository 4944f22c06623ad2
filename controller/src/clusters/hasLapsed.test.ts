import { toMicroTime } from '@mcad/core';
import { hasLapsed } from './hasLapsed';

const NOW = Date.UTC(2030, 0, 1);

it.each([
  ['renewed, by a clock that is an hour behind', ['a', 3_600_000, 0], false],
  ['silent while a standby may take over', ['a', 20_000, 20_000], false],
  ['silent for longer', ['a', 31_000, 31_000], true],
  ['given up', ['', 2000, 2000], true],
  ['found long dead', ['a', 3_600_000, 2000], true],
])(
  'judges a Lease that is %s',
  (_, [holderIdentity, age, unchangedFor], lapsed) => {
    const spec = { holderIdentity, renewTime: toMicroTime(NOW - age) };

    expect(hasLapsed({ spec }, unchangedFor, NOW)).toBe(lapsed);
  },
);
