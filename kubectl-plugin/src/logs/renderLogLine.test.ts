import { screen } from '../__fixtures__/views';
import { renderLogLine } from './renderLogLine';

it('drops the colours of a log, keeps its tabs, and spells out what else a terminal obeys', () => {
  const line = {
    namespace: 'n',
    pod: 'p',
    container: 'c',
    time: 'T',
    text: '\u001b[31mred\u001b[0m\tbell\u0007',
  };
  expect(
    renderLogLine(line, screen(), { prefix: true, timestamps: true }),
  ).toBe('[p/c] T red\tbell\\u0007');
});
