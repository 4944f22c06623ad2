import { Debouncer } from './Debouncer';

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => jest.useRealTimers());

it('answers a first change soon, a stream seldom, and its last change too', () => {
  const times = [];
  const debouncer = new Debouncer(() => times.push(Date.now()), 500);

  while (Date.now() < 600) {
    debouncer.add('agent');
    jest.advanceTimersByTime(10);
  }
  jest.runAllTimers();

  expect(times).toEqual([50, 550, 1050]);
});
