import { WriteBrake } from './WriteBrake';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const STATUS = { verb: 'patch', resource: 'appwrappers/status', isWrite: true };

function brakeAfter(times, outcome = 'Server', brake = new WriteBrake()) {
  for (let index = 0; index < times; index++) {
    brake.note({ ...STATUS, outcome });
  }
  return brake;
}

it('engages after ten failed writes in a row, with pauses that grow to 2 s', () => {
  expect(brakeAfter(9)).toMatchObject({ engaged: false, holdMs: 0 });
  expect(brakeAfter(10)).toMatchObject({ engaged: true, holdMs: 50 });
  expect(brakeAfter(5000, 'Forbidden').holdMs).toBe(2000);
});

it('is released by a write that succeeds, and not by a read', () => {
  const brake = brakeAfter(10);

  brake.note({ ...STATUS, isWrite: false, outcome: 'ok' });
  expect(brake.engaged).toBe(true);
  brake.note({ ...STATUS, outcome: 'ok' });
  expect(brake.engaged).toBe(false);
});

it('takes no race for a failure', () => {
  expect(brakeAfter(100, 'Conflict').engaged).toBe(false);
  expect(brakeAfter(100, 'NotFound').engaged).toBe(false);
});

it('starts afresh after a minute without a write', () => {
  const brake = brakeAfter(10);

  jest.advanceTimersByTime(60_000);

  expect(brake.engaged).toBe(false);
  expect(brakeAfter(1, 'Server', brake).engaged).toBe(false);
});

describe('creates and deletes', () => {
  function fail(brake, verb, resource = 'jobs') {
    for (let index = 0; index < 100; index++) {
      brake.note({ verb, resource, isWrite: true, outcome: 'Server' });
    }
    return brake;
  }

  it.each(['create', 'delete'])('do not engage it: %s', verb => {
    expect(fail(brakeAfter(9), verb)).toMatchObject({
      engaged: false,
      holdMs: 0,
    });
  });

  it('engage it if the Lease cannot be created', () => {
    expect(fail(new WriteBrake(), 'create', 'leases').engaged).toBe(true);
  });

  it('renew its pause, and do not keep it engaged', () => {
    const brake = brakeAfter(100);

    jest.advanceTimersByTime(30_000);
    expect(fail(brake, 'create').holdMs).toBe(2000);
    jest.advanceTimersByTime(30_000);
    expect(fail(brake, 'create').engaged).toBe(false);
  });
});
