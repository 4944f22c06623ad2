// The values that flags take beyond those that their help lists.
import type { Command } from '@oclif/core';
import { standInsOf } from '../cli/argv';
import { COMMANDS } from '../commands';

function valuesOf(name: string, flags: Record<string, object>): string[] {
  const { synonyms = [] } = flags[name] as { synonyms?: string[] };
  return [
    ...synonyms.map(word => `'${word}'`),
    ...standInsOf(name, flags).flatMap(([value, others]) => [
      `'${value}'`,
      ...others
        .filter(other => other !== name)
        .map(other => `'${value}' sets ${other}`),
    ]),
  ];
}

/** As traits of the snapshot, by command and flag. */
export async function unlistedValues() {
  const all: Record<string, Record<string, string[]>> = {};
  for (const [id, load] of Object.entries(COMMANDS)) {
    const command: Command.Class = await load();
    const flags = { ...command.baseFlags, ...command.flags };
    all[id] = Object.fromEntries(
      Object.keys(command.flags ?? {}).map(name => [
        name,
        valuesOf(name, flags),
      ]),
    );
  }
  return all;
}
