import { shareStrings } from './compact';

it('leaves parsed JSON as it was, whatever its keys', () => {
  const text =
    '{"__proto__":"a string that is long","list":["a string that is long",null,1,{"a":"b"}]}';
  const value = JSON.parse(text);
  shareStrings(value);
  expect(JSON.stringify(value)).toBe(text);
});
