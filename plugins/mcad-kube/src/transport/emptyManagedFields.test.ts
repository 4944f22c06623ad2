import fc from 'fast-check';
import { emptyManagedFields } from './emptyManagedFields';

const text = fc.string({
  unit: fc.constantFrom(...'"\\[]{}:,a\n', '"managedFields":['),
});
const entry = fc.record({
  manager: text,
  fieldsV1: fc.dictionary(text, fc.dictionary(text, fc.constant({}))),
});

it('empties the list and changes nothing else, whatever the strings hold', () => {
  fc.assert(
    fc.property(text, fc.array(entry), (name, managedFields) => {
      const objectWith = own => ({
        metadata: { annotations: { name }, managedFields: own, name },
        spec: { template: { metadata: { managedFields } } },
      });

      expect(
        emptyManagedFields(JSON.stringify(objectWith(managedFields))),
      ).toBe(JSON.stringify(objectWith([])));
    }),
  );
});

it.each([
  [
    "a template's",
    '{"metadata":{},"spec":{"metadata":{"managedFields":[{}]}}}',
  ],
  ['a list with a list in it', '{"metadata":{"managedFields":[{"a":[]}]}}'],
  ['a text that is cut short', '{"metadata":{"managedFields":[{"a":"]'],
])('leaves %s alone', (_, json) => {
  expect(emptyManagedFields(json)).toBe(json);
});
