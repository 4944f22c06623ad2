import { Parser } from '@oclif/core';
import { screen } from '../__fixtures__/views';
import { findCommand, spellFlags } from '../cli/argv';
import { COMMANDS } from '../commands';
import { complete } from '../completion/complete';
import { CATALOGUE } from './catalogue';
import { helpFor } from './helpFor';

const ids = Object.keys(COMMANDS);
const find = line =>
  findCommand(line.split(' ').filter(Boolean), CATALOGUE.globalFlags, ids);
const help = (line, asked = true) => helpFor(find(line), asked, screen());

describe('help', () => {
  it.each(ids)(
    'of %s is listed, and has an example that it can parse',
    async id => {
      const words = id.split(':');
      expect(help(words.slice(0, -1).join(' '))).toContain(
        `\n  ${words.at(-1)} `,
      );
      const lines = [
        ...help(words.join(' ')).matchAll(/^ {4}\$ kubectl mcad ([^|>\n]*)/gm),
      ];
      const own = lines
        .map(([, line]) => find(line))
        .filter(each => each.id === id);
      expect(own).not.toEqual([]);
      const { baseFlags, flags: ownFlags, args, strict } = await COMMANDS[id]();
      const flags = { ...baseFlags, ...ownFlags };
      const context = new (await COMMANDS[id]())([], {});
      for (const { rest } of own) {
        await Parser.parse(spellFlags(rest, flags), {
          flags,
          args,
          strict,
          context,
        });
      }
    },
  );

  it.each([
    ['sattus', 'unknown command "sattus". Did you mean status?'],
    ['canary paus', 'unknown command "canary paus". Did you mean pause?'],
    ['constructor', 'unknown command "constructor"'],
    ['-A', 'a command is needed'],
  ])('is refused for %s', (line, words) => {
    expect(() => help(line, false)).toThrow(words);
  });
});

describe('completion', () => {
  const names = async (kind, { namespace = 'here' }) => [
    `${kind}-${namespace}`,
    'x',
  ];

  it.each([
    ['-n a hol', 'hold :4'],
    ['canary unf', 'unfreeze :4'],
    ['wait --ti', '--timeout :4'],
    ['wait --for f', 'finished failed :4'],
    ['list --output=js', 'json jsonpath= :4'],
    ['submit -f ', ':0'],
    ['list --context c', 'contexts-here :4'],
    ['hold x -nb ', 'wrappers-b :4'],
    ['canary pause r', 'rollouts-here :4'],
    ['describe x ', ':4'],
    ['status ', ':4'],
  ])('of "%s" is %s', async (line, expected) => {
    const answer = await complete(line.split(' '), names);
    expect(answer.match(/^\S+/gm).join(' ')).toBe(expected);
  });

  it('is silent about a cluster that cannot be read', async () => {
    expect(
      await complete(['logs', ''], () => Promise.reject(new Error('away'))),
    ).toBe(':4\n');
  });
});
