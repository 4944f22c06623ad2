import { withDefaultCommand } from '../cli/defaultCommand';
import {
  checkMemberName,
  readLabels,
  readNamespaces,
  readServer,
} from './flags';

it.each([
  ['clusters', 'clusters list'],
  ['--context hub clusters -l a=b', '--context hub clusters list -l a=b'],
  ['clusters --context hub cordon east', undefined],
  ['clusters cordn east', undefined],
  ['canary', undefined],
  ['constructor', undefined],
])('reads "%s" as %s', (line, expected = line) => {
  expect(withDefaultCommand(line.split(' ')).join(' ')).toBe(expected);
});

it('takes lists with commas, and repeated flags', () => {
  expect(readNamespaces(['b, a', 'a'])).toEqual(['a', 'b']);
  expect(readLabels(['a=b,c=', 'x.io/y=z'])).toEqual({
    a: 'b',
    c: '',
    'x.io/y': 'z',
  });
  expect(readServer('https://east.example/api/')).toBe(
    'https://east.example/api',
  );
});

it.each([
  [() => readNamespaces(['']), '"" is not the name of a namespace'],
  [() => readNamespaces(['a,B']), '"B" is not the name of a namespace'],
  [() => readLabels(['region']), '"region" is not a label'],
  [() => readServer('http://east.example'), 'an https URL'],
  [() => readServer('https://a:b@east.example'), 'no user name or password'],
  [() => checkMemberName('arn:aws:eks'), '--member-context'],
])('refuses bad input %#', (read, words) => {
  expect(read).toThrow(words);
});
