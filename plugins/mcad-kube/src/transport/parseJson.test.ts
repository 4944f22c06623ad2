import { parseJson } from './parseJson';

const nested = levels => `${'{"a":['.repeat(levels)}1${']}'.repeat(levels)}`;

it('keeps 256 levels as they are', () => {
  expect(JSON.stringify(parseJson(nested(128)))).toBe(nested(128));
});

it('cuts off what is deeper, and keeps what follows it', () => {
  const parsed: any = parseJson(`{"spec":${nested(4500)},"status":{"a":1}}`);
  expect(JSON.stringify(parsed.spec)).toBe(nested(128).replace('1', 'null'));
  expect(parsed.status).toEqual({ a: 1 });
});
