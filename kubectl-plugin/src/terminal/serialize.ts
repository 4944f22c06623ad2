import { printableLines } from './printable';

/** A format that the command line defines. What it gives is safe to print. */
export interface Template {
  fill(result: unknown): string;
}

export type DataFormat = 'json' | 'yaml' | Template;

/** Data as text for programs, which is also safe to show. JSON and YAML read back exactly. */
export async function serialize(
  data: unknown,
  format: DataFormat,
): Promise<string> {
  if (typeof format === 'object') return format.fill(data);
  return printableLines(
    format === 'json'
      ? `${JSON.stringify(data, null, 2)}\n`
      : (await import('./toYaml')).toYaml(data),
  );
}
