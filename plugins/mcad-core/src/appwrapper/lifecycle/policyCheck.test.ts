import { job, wrapper } from '../../__fixtures__/queueObjects';
import { readWrapper } from '../model';
import { isChecked, recordingCheck } from './policyCheck';

const REST = { do: 'rest' };
const HOUR = 3600_000;
const CREATED = readWrapper(wrapper('w', [job('j', {})])).createdAt;
const policyOf = (inForceSince, trustEarlier = false) => ({
  inForceSince,
  trustEarlier,
});
const FIRST = policyOf(CREATED - HOUR);
const SECOND = policyOf(CREATED + HOUR);
const LATER = CREATED + 2 * HOUR;

const stored = (status, item = 'j') =>
  readWrapper({ ...wrapper('w', [job(item, {})]), status });
const unrecorded = phase => stored({ mcad: { phase } });
const recordedUnder = (policy, given = unrecorded('Queued')) =>
  recordingCheck(given, REST, policy, LATER).status;

it('records the check of a wrapper that an earlier release stored, once', () => {
  const status = recordedUnder(FIRST, unrecorded('Running'));

  expect(status.mcad).toEqual({
    phase: 'Running',
    checked: { policySince: expect.any(String), items: expect.any(String) },
  });
  expect(recordingCheck(stored(status), REST, FIRST, LATER)).toBe(REST);
  expect(recordingCheck(unrecorded('Finished'), REST, FIRST, LATER)).toBe(REST);
});

it('trusts the same items under a later policy, and no others', () => {
  const status = recordedUnder(FIRST);

  expect(isChecked(stored(status), SECOND)).toBe(true);
  expect(isChecked(stored(status, 'edited'), SECOND)).toBe(false);
  expect(isChecked(unrecorded('Queued'), SECOND)).toBe(false);
  expect(recordedUnder(SECOND, stored(status, 'edited'))).toBeUndefined();
});

it('trusts edits that the later policy has seen, once that is in force', () => {
  const before = stored(recordedUnder(FIRST));

  expect(recordingCheck(before, REST, SECOND, CREATED)).toEqual({
    do: 'rest',
    wakeAt: SECOND.inForceSince,
  });
  expect(
    isChecked(stored(recordedUnder(SECOND, before), 'edited'), SECOND),
  ).toBe(true);
});

it('keeps the record through a new phase while there is no policy', () => {
  const status = recordedUnder(FIRST);
  const write = { do: 'write', status: { mcad: { phase: 'Removing' } } };

  const step = recordingCheck(
    stored(status),
    write,
    policyOf(undefined),
    LATER,
  );

  expect(step.status.mcad.checked).toEqual(status.mcad.checked);
});

it("remembers an admin's trust", () => {
  const status = recordedUnder(policyOf(SECOND.inForceSince, true));

  expect(isChecked(stored(status), SECOND)).toBe(true);
});
