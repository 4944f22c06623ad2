import { CATALOGUE } from '../help/catalogue';
import { breakingChanges, takeSnapshot } from './snapshot';
import { unlistedValues } from './unlistedValues';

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

  it('is broken when a value that help does not list goes, or an exit code changes', async () => {
    const before = takeSnapshot(CATALOGUE, {}, await unlistedValues());
    const after = takeSnapshot(CATALOGUE, {}, {});
    after['exit codes'].output['fit.wait'] = '1';

    expect(breakingChanges(before, after)).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^submit: --dry-run was .*'server' sets/),
        expect.stringMatching(/^wait: --for was .*'succeeded'/),
        'exit codes: fit.wait was 4, and is 1',
      ]),
    );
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
