import { readFileSync, statSync } from 'node:fs';
import { misconfigured } from './ConfigError';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission denied',
  EISDIR: 'it is a directory',
};
/** Windows PowerShell redirects output as UTF-16, and kubectl reads that too. */
const ENCODINGS: Record<string, string> = {
  fffe: 'utf-16le',
  feff: 'utf-16be',
};

/** A file's text, which is in UTF-8 unless a byte-order mark says otherwise. */
export function decodeText(bytes: Uint8Array): string {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString('hex');
  return new TextDecoder(ENCODINGS[mark]).decode(bytes);
}

export function unreadable(what: string, path: string, error: unknown) {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return misconfigured(
    `cannot read ${what}`,
    ` ${path}: ${CAUSES[code] ?? message}`,
  );
}

/** The text of a file that has to be there. `what` names it in an error. */
export function readText(path: string, what: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    throw unreadable(what, path, error);
  }
}

/** As `readText`, but undefined when there is no such file. */
export function readIfPresent(path: string, what: string): string | undefined {
  try {
    statSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
  }
  return readText(path, what);
}
