import {
  Composer,
  type CST,
  isNode,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type Document,
  type YAMLError,
} from 'yaml';
import { lineBreaksIn, type DocumentText } from './documents';
import { MANIFEST_LIMITS, TOO_DEEP } from './limits';
import { ManifestError, type FileFault } from './ManifestError';
import { KUBECTL_YAML } from './schema';

/** One document of a file, and the way to say what is wrong at one of its nodes. */
export interface ParsedDocument {
  document: Document.Parsed;
  warnings: FileFault[];
  lineOf(node: unknown): number;
  refuse(node: unknown, fault: FileFault): never;
}

export const UNFILLED_TEMPLATE = {
  cause: 'a {{ … }} placeholder is not filled in',
  fix: 'Render the template first, or put the value in quotes.',
};

const TAB = {
  cause: 'the line is indented with a tab',
  fix: 'Indent with spaces.',
};

const QUOTE_IT = 'put the value in quotes if it contains ": " or " #"';
const FIXES: Partial<Record<YAMLError['code'], string>> = {
  BAD_INDENT: 'Check the indentation, and that every [ and { above is closed.',
  BAD_DQ_ESCAPE: 'Double the backslash, or use single quotes.',
  TAG_RESOLVE_FAILED: 'Remove the tag, or correct the value.',
  BAD_SCALAR_START: 'Put the value in quotes.',
  MISSING_CHAR: 'Check the quotes, commas, dashes and indentation here.',
};

// eslint-disable-next-line no-control-regex
const CONTROL_CHARACTER = /[\0-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f]/;

/** How many lines of one document may be indented afresh. Each costs another parse. */
const REINDENT_BUDGET = { lines: 200, characters: 2 ** 20 };

const lineOfIndex = (text: string, index: number) =>
  1 + lineBreaksIn(text.slice(0, index));

function controlCharacterIn(text: string): FileFault | undefined {
  const found = CONTROL_CHARACTER.exec(text);
  if (!found) return undefined;
  const code = found[0].charCodeAt(0).toString(16).toUpperCase();
  return {
    line: lineOfIndex(text, found.index),
    cause: `there is a control character (U+${code.padStart(4, '0')})`,
    fix:
      code === '0'
        ? 'Save the file as UTF-8. UTF-16 needs a byte-order mark, and UTF-32 is not read.'
        : 'Delete it, or write it as an escape inside double quotes.',
  };
}

interface Parse {
  documents: Document.Parsed[];
  lines: LineCounter;
  error?: YAMLError;
}

const isInFlow = ({ stack }: Parser) =>
  stack.some(({ type }) => type === 'flow-collection');

function parse(text: string, refuse: (fault: FileFault) => never): Parse {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  let isTooDeep = false;
  let previous = '\n';
  for (const lexeme of new Lexer().lex(text)) {
    // The standard allows these tabs, on a blank line for one, but kubectl does not.
    if (lexeme[0] === '\t' && /^[\n-]$/.test(previous) && !isInFlow(parser)) {
      refuse({ ...TAB, line: lines.lineStarts.length });
    }
    previous = lexeme;
    for (const token of parser.next(lexeme)) tokens.push(token);
    // Before the composer, which recurses. The stack also holds the document and a scalar.
    isTooDeep = parser.stack.length > MANIFEST_LIMITS.nesting + 2;
    if (isTooDeep || tokens.at(-1)?.type === 'error') break;
  }
  const composer = new Composer(KUBECTL_YAML);
  const documents = [...composer.compose([...tokens, ...parser.end()], true)];
  const { errors = [], warnings = [] } = documents[0] ?? {};
  // A value that does not fit its tag. Any tag of the author's own is ignored.
  const misfits = warnings.filter(({ message }) =>
    /2002:(null|bool|int|float)$/.test(message),
  );
  const [error] = [...errors, ...misfits].sort((a, b) => a.pos[0] - b.pos[0]);
  // Text that is no YAML at all can look nested, and then its first mistake says more.
  const isEarlier = error && error.pos[0] < (lines.lineStarts.at(-1) ?? 0);
  if (isTooDeep && !isEarlier)
    refuse({ ...TOO_DEEP, line: lines.lineStarts.length });
  return { documents, lines, error };
}

const isCutShort = (error?: YAMLError): error is YAMLError =>
  /sufficiently indented|Missing closing .quote/.test(error?.message ?? '');

/**
 * Unlike the YAML standard, kubectl lets the later lines of a `[…]`, `{…}` or quoted text start in
 * any column. Space at their start means nothing, so this adds what the standard asks for.
 */
function parseLeniently(
  text: string,
  refuse: (fault: FileFault) => never,
): Parse {
  const first = parse(text, refuse);
  const { lines, characters } = REINDENT_BUDGET;
  let attempts = Math.min(lines, characters / text.length);
  let [latest, indented] = [first, text];
  while (isCutShort(latest.error) && attempts-- >= 1) {
    const at = latest.error.pos[0];
    const next = /\n(?=[ \t]*\S)/g;
    next.lastIndex = indented.lastIndexOf('\n', at);
    if (latest.error.code === 'MISSING_CHAR') next.lastIndex = at;
    if (!next.test(indented)) break;
    const cut = next.lastIndex;
    const padding = ' '.repeat(2 * MANIFEST_LIMITS.nesting);
    indented = indented.slice(0, cut) + padding + indented.slice(cut);
    latest = parse(indented, refuse);
  }
  return latest.error ? first : latest;
}

/** The parser notices a missing quote where the text ends, but it is mended where that starts. */
function offsetOf(error: YAMLError, document?: Document.Parsed): number {
  let offset = error.pos[0];
  if (!document || !/Missing closing .quote/.test(error.message)) return offset;
  visit(document, {
    Scalar(_, { range }) {
      if (range?.[1] === error.pos[0]) offset = range[0];
    },
  });
  return offset;
}

/** What a line that does not parse often has, most telling first. */
const SYMPTOMS: [RegExp, FileFault][] = [
  [/^\s*\{\{|[:-] \{\{/, UNFILLED_TEMPLATE],
  [/^%/, { cause: 'kubectl takes no % directive', fix: 'Delete this line.' }],
  [
    /^\s*```/,
    { cause: 'there is a Markdown code fence', fix: 'Delete the ``` lines.' },
  ],
  [
    /^\s*\/[/*]/,
    {
      cause: 'neither YAML nor JSON has // or /* comments',
      fix: 'Delete it, or in YAML start it with #.',
    },
  ],
  [
    /^(<{7}|={7}|>{7})/,
    {
      cause: 'there is a merge conflict',
      fix: 'Resolve it, and delete its markers.',
    },
  ],
  [
    /[\u00a0\u2000-\u200b\u3000\ufeff]/,
    {
      cause: 'the line has a no-break or other special space',
      fix: 'Retype it with plain spaces.',
    },
  ],
  [
    /^\s*[\w./-]+\uff1a/,
    { cause: 'the colon is a full-width one', fix: 'Retype it as ": ".' },
  ],
  [
    /^\s*(- )?[\w./-]+:[^\s:]+$/,
    { cause: 'there is no space after the colon', fix: 'Write "key: value".' },
  ],
];

function explain(error: YAMLError, lineText: string): FileFault {
  if (error.code === 'TAB_AS_INDENT') return TAB;
  const symptom = SYMPTOMS.find(([pattern]) => pattern.test(lineText));
  if (symptom) return symptom[1];
  return {
    cause: `this is not valid YAML or JSON: ${error.message.slice(0, 200)}`,
    fix:
      FIXES[error.code] ??
      `Check the indentation of this line and the next, and ${QUOTE_IT}.`,
  };
}

/** Parses one document, or throws for its first mistake. */
export function parseDocument(
  file: string,
  document: DocumentText,
): ParsedDocument {
  const before = document.firstLine - 1;
  const refuse = ({ line = 1, ...fault }: FileFault): never => {
    throw new ManifestError(file, { ...fault, line: before + line });
  };
  let text = document.text.replace(/\r\n?/g, '\n');
  if (!document.isJson) {
    const control = controlCharacterIn(text);
    if (control) refuse(control);
    // kubectl ends the last line, which shows in a block of text.
    if (!text.endsWith('\n')) text += '\n';
  }
  const { documents, lines, error } = parseLeniently(text, refuse);
  const lineOf = (offset: number) => lines.linePos(offset).line;
  if (error) {
    const line = lineOf(
      Math.max(0, Math.min(offsetOf(error, documents[0]), text.length - 1)),
    );
    refuse({ ...explain(error, text.split('\n')[line - 1] ?? ''), line });
  }
  const lost = documents.slice(1).find(each => each.contents?.range);
  if (lost?.contents && lost.contents.range[0] < lost.contents.range[1]) {
    refuse({
      line: lineOf(lost.contents.range[0]),
      cause: 'kubectl would silently skip the document that starts here',
      fix: 'Put a --- line before it, and end lines with LF or CRLF.',
    });
  }
  const undecoded = text.indexOf('\ufffd');
  const warning = {
    line: before + lineOfIndex(text, undecoded),
    cause: 'a character is not valid UTF-8, and is read as U+FFFD',
    fix: 'Save the file as UTF-8.',
  };
  const startOf = (node: unknown) =>
    lineOf((isNode(node) && node.range?.[0]) || 0);
  return {
    document: documents[0] as Document.Parsed,
    warnings: undecoded < 0 ? [] : [warning],
    lineOf: node => before + startOf(node),
    refuse: (node, fault) => refuse({ ...fault, line: startOf(node) }),
  };
}
