import { ENTITY_ANNOTATIONS as KEYS, entityFilter } from './annotations';

describe('entityFilter', () => {
  it.each([
    [{}, undefined],
    [{ [KEYS.id]: ' ' }, undefined],
    [{ [KEYS.id]: 'web' }, { labelSelector: `${KEYS.id}=web` }],
    [{ [KEYS.namespace]: 'a' }, { namespace: 'a' }],
    [
      {
        [KEYS.id]: 'web',
        [KEYS.labelSelector]: 'app=x',
        [KEYS.namespace]: 'a',
      },
      { namespace: 'a', labelSelector: 'app=x' },
    ],
  ])('reads %j as %j', (annotations, filter) => {
    expect(entityFilter(annotations)).toEqual(filter);
  });
});
