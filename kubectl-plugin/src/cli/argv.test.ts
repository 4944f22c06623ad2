import { Parser } from '@oclif/core';
import { COMMANDS } from '../commands';
import { commandFirst, spellFlags } from './argv';
import { describeFailure } from './failure';
import { CLUSTER_FLAGS } from './flags';

async function parse(line: string) {
  const [id, ...argv] = line.split(' ');
  const command = COMMANDS[id as keyof typeof COMMANDS];
  const flags = { ...CLUSTER_FLAGS, ...command.flags };
  const parsed = await Parser.parse(spellFlags(argv, flags), {
    flags,
    args: command.args,
  });
  return { ...parsed.flags, ...parsed.args };
}

describe('flags', () => {
  it.each([
    ['list -o json', { output: 'json' }],
    ['list -ojson', { output: 'json' }],
    ['list -o=yaml', { output: 'yaml' }],
    ['list --output=yaml', { output: 'yaml' }],
    ['list -nfoo', { namespace: 'foo' }],
    ['list -n=foo', { namespace: 'foo' }],
    ['list --namespace=foo', { namespace: 'foo' }],
    ['list --namespace foo -n bar', { namespace: 'bar' }],
    ['list --context a --kubeconfig=b=c', { context: 'a', kubeconfig: 'b=c' }],
    ['list -l a=b,c!=d', { selector: 'a=b,c!=d' }],
    ['list -la=b', { selector: 'a=b' }],
    ['list --all-namespaces=true', { 'all-namespaces': true }],
    ['list -A -A=false', {}],
    ['list -o json -o wide', { wide: true }],
    ['list --as-group a --as-group=b', { 'as-group': ['a', 'b'] }],
    ['list -l -5', { selector: '-5' }],
    ['describe --as-group a aw/train', { 'as-group': ['a'], name: 'train' }],
    [
      'status -Awojson',
      { 'all-namespaces': true, watch: true, output: 'json' },
    ],
    ['describe -n foo train', { namespace: 'foo', name: 'train' }],
    ['describe train -n foo', { namespace: 'foo', name: 'train' }],
  ])('reads %s', async (line, expected) => {
    expect(await parse(line)).toEqual(expected);
  });

  it.each([
    ['list --watch', 'unknown flag --watch'],
    ['list -n', '-n needs a value'],
    ['list -o xml', 'json, yaml'],
    ['list -o jsonpath={.a', 'unclosed'],
    ['list --request-timeout soon', 'not a duration'],
    ['describe team-a/train', 'given with -n'],
    ['list -A=maybe', 'true or false'],
    ['describe', 'Missing 1 required arg'],
    ['describe a b', 'Unexpected argument: b'],
  ])('takes %s for a mistake in usage', async (line, words) => {
    expect(await parse(line).catch(describeFailure)).toEqual({
      exitCode: 2,
      text: expect.stringContaining(words),
    });
  });

  it.each([
    ['-n foo describe train', 'describe -n foo train'],
    ['-A canary pause agent', 'canary pause -A agent'],
    ['canary -n ops pause agent', 'canary pause -n ops agent'],
    ['describe train -A', 'describe train -A'],
    ['help describe', 'describe --help'],
    ['--version', '--version'],
  ])('puts the command first in %s', (line, expected) => {
    const ids = ['describe', 'canary:pause'];
    expect(commandFirst(line.split(' '), CLUSTER_FLAGS, ids).join(' ')).toBe(
      expected,
    );
  });
});

it.each(Object.entries(COMMANDS))('%s has an example', (id, { examples }) => {
  expect(JSON.stringify(examples)).toContain(`%> ${id.replaceAll(':', ' ')}`);
});
