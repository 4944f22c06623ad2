import { ApiError } from '@mcad/kube';
import { LateCreates } from './LateCreates';

const TIMEOUT = new ApiError('Timeout', 'no answer');
const wrapper = (phase, uid = 'w') => ({ uid, record: { phase } });
const writing = phase => ({ do: 'write', status: { mcad: { phase } } });

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => jest.useRealTimers());

it.each([
  ['Creating', 'Creating', undefined],
  ['Creating', 'Running', undefined],
  ['Creating', 'Removing', 5000],
  ['Removing', 'Queued', 5000],
  ['Resetting', 'Creating', 5000],
])('holds a write from %s to %s until %s', (from, to, until) => {
  const late = new LateCreates();
  late.note(wrapper('Creating'), TIMEOUT);

  expect(late.holdsBack(wrapper(from), writing(to), 4999)).toBe(until);
  expect(late.holdsBack(wrapper(from), writing(to), 5000)).toBeUndefined();
});

it('drops what it noted of a wrapper that had gone by then', () => {
  const late = new LateCreates();
  const gone = wrapper('Creating', 'gone');
  late.note(gone, TIMEOUT);

  jest.setSystemTime(5000);
  late.note(wrapper('Creating'), TIMEOUT);

  expect(late.holdsBack(gone, writing('Removing'), 0)).toBeUndefined();
});
