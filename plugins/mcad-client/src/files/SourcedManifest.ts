import type { FileFault } from './ManifestError';

/** An object as a file has it. Only `apiVersion` and `kind` have been checked. */
export interface FileManifest {
  apiVersion: string;
  kind: string;
  [field: string]: unknown;
}

/** An object, and where it was written. */
export interface SourcedManifest {
  manifest: FileManifest;
  /** The path as it was given or found, or `<stdin>`. */
  file: string;
  /** Where the object starts, from 1. */
  line: number;
  /** The line of a field, such as `['spec', 'containers', 0]`, or of its nearest parent that is written. */
  lineOf(path: readonly (string | number)[]): number;
  /** What kubectl also reads without a word, though the author hardly meant it. */
  warnings: FileFault[];
}
