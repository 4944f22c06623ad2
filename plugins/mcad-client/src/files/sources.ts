import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MANIFEST_LIMITS, MEBIBYTE } from './limits';
import { ManifestError } from './ManifestError';

export const STDIN = '<stdin>';

export type ByteStream = AsyncIterable<Uint8Array | string>;

/** The endings that kubectl looks for in a directory. A file that is named may have any. */
const MANIFEST_NAME = /\.(json|yaml|yml)$/;

const NOT_FOUND = {
  cause: 'there is no such file or directory',
  fix: 'Check the path.',
};
const SYSTEM_FAULTS: Record<string, typeof NOT_FOUND> = {
  ENOENT: NOT_FOUND,
  ENOTDIR: NOT_FOUND,
  EACCES: { cause: 'permission denied', fix: 'Check who may read it.' },
};

function asManifestError(file: string, error: unknown): ManifestError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  const other = { cause: `it cannot be read (${message})`, fix: NOT_FOUND.fix };
  return new ManifestError(file, SYSTEM_FAULTS[code] ?? other);
}

async function filesIn(folder: string, recursive: boolean): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) {
      if (MANIFEST_NAME.test(entry.name)) files.push(path);
    } else if (recursive) {
      files.push(...(await filesIn(path, true)));
    }
  }
  return files;
}

/** The files that one `-f` stands for, in kubectl's order. */
export async function filesOf(
  source: string,
  recursive: boolean,
): Promise<string[]> {
  if (/^https?:\/\//.test(source)) {
    throw new ManifestError(source, {
      cause: 'URLs are not read',
      fix: 'Download it first, or pipe it to -f -.',
    });
  }
  let files: string[];
  try {
    if (!(await stat(source)).isDirectory()) return [source];
    files = await filesIn(source, recursive);
  } catch (error) {
    throw asManifestError((error as { path?: string }).path ?? source, error);
  }
  if (files.length) return files;
  throw new ManifestError(source, {
    cause: 'the directory has no .yaml, .yml or .json file',
    fix: recursive
      ? 'Name the files themselves.'
      : 'Name the files themselves, or add -R to read its subdirectories.',
  });
}

/** Stops at the limit, so that an endless pipe is refused as quickly as a large file. */
export async function readBytes(
  file: string,
  stream: ByteStream = createReadStream(file),
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let left = MANIFEST_LIMITS.fileMebibytes * MEBIBYTE;
  try {
    for await (const chunk of stream) {
      const bytes = Buffer.from(chunk);
      chunks.push(bytes);
      left -= bytes.length;
      if (left < 0) break;
    }
  } catch (error) {
    throw asManifestError(file, error);
  }
  if (left >= 0) return Buffer.concat(chunks);
  throw new ManifestError(file, {
    cause: `it is larger than the limit of ${MANIFEST_LIMITS.fileMebibytes} MiB for one file`,
    fix: 'Split it into several files.',
  });
}
