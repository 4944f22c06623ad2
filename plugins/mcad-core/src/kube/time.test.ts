import {
  formatDuration,
  parseDuration,
  toMicroTime,
  toTimestamp,
} from './time';

it.each([
  ['0', 0],
  ['90s', 90_000],
  ['1h30m', 5_400_000],
  ['10m0s', 600_000],
  ['1.5s', 1500],
  ['100ms', 100],
  ['-2m', -120_000],
  ['', undefined],
  ['10', undefined],
  ['1d', undefined],
  ['5m ', undefined],
  ['5m3', undefined],
])('reads the duration %p as %p', (text, milliseconds) => {
  expect(parseDuration(text)).toBe(milliseconds);
});

it.each([
  [-5, '0s'],
  [45_900, '45s'],
  [200_000, '3m20s'],
  [3_605_000, '1h'],
  [356_400_000, '4d3h'],
])('shows %d ms as %s', (milliseconds, shown) => {
  expect(formatDuration(milliseconds)).toBe(shown);
});

it("writes times in Kubernetes' two forms", () => {
  const time = Date.parse('2026-03-01T12:00:00.123Z');
  expect(toTimestamp(time)).toBe('2026-03-01T12:00:00Z');
  expect(toMicroTime(time)).toBe('2026-03-01T12:00:00.123000Z');
});
