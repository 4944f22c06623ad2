import { readFile } from 'node:fs/promises';
import { ConfigError } from './ConfigError';

const CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EISDIR: 'it is a directory',
};

/** Windows PowerShell redirects output as UTF-16, and kubectl reads that too. */
function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** A file's text, or undefined when there is no such file. `what` names it in an error. */
export async function readIfPresent(
  path: string,
  what: string,
): Promise<string | undefined> {
  try {
    return decode(await readFile(path));
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new ConfigError(
      `cannot read ${what} ${path}: ${CAUSES[code] ?? message}`,
    );
  }
}

/** The text of a file that has to be there. */
export async function readRequired(
  path: string,
  what: string,
): Promise<string> {
  const text = await readIfPresent(path, what);
  if (text !== undefined) return text;
  throw new ConfigError(`cannot read ${what} ${path}: there is no such file`);
}
