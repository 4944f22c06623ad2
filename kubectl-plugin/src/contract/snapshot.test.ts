import { breakingChanges } from './snapshot';

const snapshot = (input = {}, output = {}) => ({
  list: {
    input: {
      '--output': "value | -o | optional | 'json'",
      '--file': 'value | required',
      ...input,
    },
    output: {
      '.name': 'string',
      '.stage': "'A' | 'B'",
      '.note': 'absent | string',
      ...output,
    },
  },
});

describe('the snapshot', () => {
  it.each([
    ['--output is gone', { '--output': undefined }, {}],
    ['--output was', { '--output': "value | optional | 'json'" }, {}],
    ['--output was', { '--output': "value | -o | optional | 'yaml'" }, {}],
    ['--output was', { '--output': "value | -o | required | 'json'" }, {}],
    ['--tree is new, and required', { '--tree': 'value | required' }, {}],
    ['.name is gone', {}, { '.name': undefined }],
    ['.name was', {}, { '.name': 'number' }],
    ['.name was', {}, { '.name': 'absent | string' }],
    ['.stage was', {}, { '.stage': "'A' | 'C'" }],
  ])('is broken when %s (%j, %j)', (words, input, output) => {
    expect(breakingChanges(snapshot(), snapshot(input, output))).toEqual([
      expect.stringContaining(`list: ${words}`),
    ]);
  });

  it('is broken when a command goes', () => {
    expect(breakingChanges(snapshot(), {})).toEqual(['list is gone']);
  });

  it('allows for more commands, flags, fields and words, and for fewer demands and gaps', () => {
    const after = snapshot(
      { '--wide': 'switch | optional', '--file': 'value | -f | optional' },
      { '.age': 'number', '.stage': "'A' | 'B' | 'C'", '.note': 'string' },
    );
    expect(breakingChanges(snapshot(), { ...after, more: after.list })).toEqual(
      [],
    );
  });
});
