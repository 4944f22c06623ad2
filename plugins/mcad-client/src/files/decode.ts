import { ManifestError } from './ManifestError';

/** By the first four bytes. A manifest starts with ASCII, so its zeros give the encoding away. */
const NOT_READ: [start: RegExp, name: string][] = [
  [/^(fffe0000|0000feff|(?!00)..000000|000000(?!00)..)$/, 'UTF-32'],
  [/^(((?!00)..00){2}|(00(?!00)..){2})$/, 'UTF-16 without a byte-order mark'],
];

/** The text of a file in one of the encodings that kubectl reads. */
export function decode(file: string, bytes: Uint8Array): string {
  const start = Buffer.from(bytes.subarray(0, 4)).toString('hex');
  const [, name] = NOT_READ.find(([pattern]) => pattern.test(start)) ?? [];
  if (name) {
    throw new ManifestError(file, {
      line: 1,
      cause: `it is in ${name}, which is not read`,
      fix: 'Save the file as UTF-8.',
    });
  }
  const marked = { fffe: 'utf-16le', feff: 'utf-16be' }[start.slice(0, 4)];
  return new TextDecoder(marked ?? 'utf-8').decode(bytes);
}
