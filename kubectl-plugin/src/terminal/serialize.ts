import { escapeCharacter, UNPRINTABLE } from './printable';

export const DATA_FORMATS = ['json', 'yaml'] as const;
export type DataFormat = (typeof DATA_FORMATS)[number];

/** Data as one document that reads back exactly, and is safe to show on a terminal. */
export async function serialize(
  data: unknown,
  format: DataFormat,
): Promise<string> {
  const text =
    format === 'json'
      ? `${JSON.stringify(data, null, 2)}\n`
      : (await import('./toYaml')).toYaml(data);
  return text.replace(UNPRINTABLE, character =>
    character === '\n' ? character : escapeCharacter(character),
  );
}
