import fc from 'fast-check';
import { formatAmount, parseQuantity, toQuantity } from './quantity';

it.each([
  ['500m', 500n],
  [0.5, 500n],
  ['.5', 500n],
  ['2.', 2000n],
  [0.1, 100n],
  ['0Mi', 0n],
  ['+1k', 1_000_000n],
  ['1.5Ki', 1_536_000n],
  ['8G', 8_000_000_000_000n],
  ['1e3', 1_000_000n],
  ['1E-3', 1n],
  ['1E', 10n ** 21n],
  ['7Ei', 7n * 2n ** 60n * 1000n],
  ['100u', 1n],
  [1e-7, 1n],
  ['-1', -1000n],
])('reads %p exactly, rounding up', (text, amount) => {
  expect(parseQuantity(text)).toBe(amount);
});

it.each([
  '',
  'Mi',
  '.',
  '1 Gi',
  '1GB',
  '1K',
  '1e',
  '1e9999',
  '0x10',
  '9'.repeat(99),
])('does not take %p for a quantity', text => {
  expect(parseQuantity(text)).toBeUndefined();
});

it('reads back what it writes', () => {
  const amounts = fc
    .tuple(
      fc.bigInt(0n, 2n ** 40n),
      fc.constantFrom(1n, 1000n, 1000n * 2n ** 20n),
    )
    .map(([count, unit]) => count * unit);
  fc.assert(
    fc.property(
      fc.constantFrom('cpu', 'memory'),
      amounts,
      (resource, amount) => {
        expect(parseQuantity(toQuantity(resource, amount))).toBe(amount);
      },
    ),
    { seed: 1 },
  );
});

it.each([
  ['cpu', '1500m', '1.5'],
  ['memory', '8G', '7.5Gi'],
  ['requests.memory', '2048Mi', '2Gi'],
  ['nvidia.com/gpu', '2048', '2048'],
])('shows %s %s as %s', (resource, quantity, shown) => {
  expect(formatAmount(resource, parseQuantity(quantity))).toBe(shown);
});
