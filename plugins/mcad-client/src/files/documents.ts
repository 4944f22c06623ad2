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

/** Where the object that opens at `start` closes, or the end of the text. */
function endOfJsonObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return at + 1;
  }
  return text.length;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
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
  const opening = /\s*\{/y;
  let start = 0;
  let firstLine = 1;
  let objects = 0;
  for (; opening.test(text); opening.lastIndex = start) {
    const json = text.slice(start, endOfJsonObject(text, start));
    if (!isJson(json)) break;
    yield { text: json, firstLine, isJson: true };
    start += json.length;
    firstLine += lineBreaksIn(json);
    objects++;
  }
  const rest = text.slice(start);
  if (objects > 1 && rest.trim()) {
    throw new ManifestError(file, {
      line: firstLine + lineBreaksIn(rest.slice(0, rest.search(/\S/))),
      cause: 'what follows these JSON objects is not a JSON object',
      fix: 'Mend its syntax, or separate all the objects with --- lines.',
    });
  }
  yield* yamlDocuments(file, { text: rest, firstLine });
}
