import { commandsOf, showsOutput } from './__fixtures__/commands';

const block = (lang, ...lines) => [`~~~${lang}`, ...lines, '~~~\n'].join('\n');

it('takes the commands of a page, with the output that it shows', () => {
  const page = [
    block('sh', 'a', '# why', 'b \\', '  c', '', 'd <<EOF', 'e', '', 'EOF'),
    block('yaml', 'f: 1'),
    block(
      'console',
      '$ g',
      '$ h <<END',
      '$ i',
      'END',
      'j',
      '',
      'k',
      '$ l',
      'm',
    ),
  ].join('\n');

  expect(commandsOf(page)).toEqual([
    { command: 'a' },
    { command: 'b \\\n  c' },
    { command: 'd <<EOF\ne\n\nEOF' },
    { command: 'g', output: '' },
    { command: 'h <<END\n$ i\nEND', output: 'j\n\nk' },
    { command: 'l', output: 'm' },
  ]);
});

it.each([
  ['ran  5s   6 GPU', 'ran  1m12s 6 GPU', true],
  ['at 2027-01-01T06:44:53Z', 'at 2030-02-03T00:00:00Z', true],
  ['train-jbc8q agent-ffa8883526', 'train-x2zzk agent-0123456789', true],
  ['a\n…\nd', 'a\nb\nc\nd', true],
  ['a\n…\nd', 'a\nd', true],
  ['…\nb\n…', 'a\nb\nc', true],
  ['…\nb\n…', 'b', true],
  ['6 GPU', '8 GPU', false],
  ['node-1', 'node-2', false],
  ['a (b).', 'a (b)!', false],
  ['a', 'a\nb', false],
  ['', 'a', false],
  ['…\n2 pods', '12 pods', false],
  ['exit 1\n…', 'exit 12', false],
  ['b\n…\na', 'a\nb', false],
])('whether %j shows %j is %s', (shown, real, expected) => {
  expect(showsOutput(shown, real)).toBe(expected);
});
