import { ManifestError } from './ManifestError';
import type { SourcedManifest } from './SourcedManifest';
import { filesOf, readBytes, STDIN, type ByteStream } from './sources';

export interface ReadManifestsOptions {
  /** What `-` stands for, usually `process.stdin`. */
  stdin: ByteStream;
  /** Read the subdirectories of a directory too. */
  recursive?: boolean;
  /** Takes each file's fault in place of a throw, and reading goes on with the next file. */
  onError?(error: ManifestError): void;
}

/**
 * Reads files, directories and `-` as `kubectl -f` does.
 *
 * @throws {@link ManifestError} for a file that cannot be read, or if there is no object at all.
 */
export async function readManifests(
  sources: readonly string[],
  { stdin, recursive = false, onError }: ReadManifestsOptions,
): Promise<SourcedManifest[]> {
  // Only those who read files pay for loading the parser.
  const { parseManifests } = await import('./parseManifests');
  const manifests: SourcedManifest[] = [];
  let hasFailed = false;
  const report = (error: unknown): never[] => {
    if (!onError || !(error instanceof ManifestError)) throw error;
    hasFailed = true;
    onError(error);
    return [];
  };
  const read = async (file: string, stream?: ByteStream) => {
    const bytes = await readBytes(file, stream);
    for (const each of parseManifests(file, bytes)) manifests.push(each);
  };
  for (const source of new Set(sources)) {
    if (source === '-') {
      await read(STDIN, stdin).catch(report);
      continue;
    }
    for (const file of await filesOf(source, recursive).catch(report)) {
      await read(file).catch(report);
    }
  }
  if (!manifests.length && !hasFailed) {
    const names = sources.map(source => (source === '-' ? STDIN : source));
    report(
      new ManifestError(names.join(', '), {
        cause: 'there is no object in it',
        fix: 'Give a manifest that has more than comments and empty documents.',
      }),
    );
  }
  return manifests;
}
