import { printableLines } from './printable';

/** A format that the command line defines. What it gives is safe to print. */
export interface Template {
  fill(result: unknown): string;
}

export type DataFormat = 'json' | 'yaml' | Template;

async function writerFor(format: DataFormat): Promise<Template['fill']> {
  if (typeof format === 'object') return format.fill;
  const write =
    format === 'json'
      ? (data: unknown) => `${JSON.stringify(data, null, 2)}\n`
      : (await import('./toYaml')).toYaml;
  return data => printableLines(write(data));
}

/** Data as text for programs, which is also safe to show. JSON and YAML read back exactly. */
export async function serialize(
  data: unknown,
  format: DataFormat,
): Promise<string> {
  return (await writerFor(format))(data);
}

/** As `serialize`, for documents that follow one another. */
export async function documentWriter(
  format: DataFormat,
): Promise<Template['fill']> {
  const write = await writerFor(format);
  return data => (format === 'yaml' ? '---\n' : '') + write(data);
}
