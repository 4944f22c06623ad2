import { ManifestError } from './ManifestError';

/** The text of one document, cut from a file. */
export interface DocumentText {
  text: string;
  firstLine: number;
  /** JSON may hold characters that YAML may not. */
  isJson?: boolean;
}

/** How many lines end in this text. */
export const lineBreaksIn = (text: string) =>
  text.match(/\r\n?|\n/g)?.length ?? 0;

/** The JSON object that a text starts with, if it does. */
function leadingJson(text: string): string | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  let depth = 0;
  const end = text
    .matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)
    .find(([token]) => !(depth += +(token === '{') - +(token === '}')));
  const json = text.slice(0, end && end.index + 1);
  try {
    return JSON.parse(json) && json;
  } catch {
    return undefined;
  }
}

function* yamlDocuments(
  file: string,
  { text, firstLine }: DocumentText,
): Generator<DocumentText> {
  let line = firstLine;
  let start = 0;
  for (const separator of text.matchAll(/(?<![^\n])---([^\n]*)\n?/g)) {
    const before = text.slice(start, separator.index);
    yield { text: before, firstLine: line };
    line += lineBreaksIn(before);
    if (!/^\s*(#|$)/.test(separator[1] ?? '')) {
      throw new ManifestError(file, {
        line,
        cause: 'there is text after the --- that separates documents',
        fix: 'Put exactly three dashes on a line of their own, and end lines with LF or CRLF.',
      });
    }
    line += lineBreaksIn(separator[0]);
    start = separator.index + separator[0].length;
  }
  yield { text: text.slice(start), firstLine: line };
}

/**
 * Cuts a file as kubectl does, before any YAML is parsed: into JSON objects for as long as it
 * consists of them, and otherwise at each line that starts with `---`.
 */
export function* documentsOf(
  file: string,
  text: string,
): Generator<DocumentText> {
  let [rest, firstLine, objects] = [text, 1, 0];
  for (let json = leadingJson(rest); json; json = leadingJson(rest)) {
    yield { text: json, firstLine, isJson: true };
    rest = rest.slice(json.length);
    firstLine += lineBreaksIn(json);
    objects++;
  }
  if (objects > 1 && rest.trim()) {
    throw new ManifestError(file, {
      line: firstLine + lineBreaksIn(rest.slice(0, rest.search(/\S/))),
      cause: 'what follows these JSON objects is not a JSON object',
      fix: 'Mend its syntax, or separate all the objects with --- lines.',
    });
  }
  yield* yamlDocuments(file, { text: rest, firstLine });
}
