import { renderWaited } from './awaitWrappers';

it('does not repeat a stage that its message starts with', () => {
  const items = [
    { name: 'a', stage: 'On hold', message: 'On hold: it is suspended.' },
    { name: 'b', stage: 'Failed', message: 'It crashed.' },
  ];
  expect(renderWaited({ items })).toEqual([
    'a On hold: it is suspended.',
    'b Failed: It crashed.',
  ]);
});
