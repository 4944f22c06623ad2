/** Something wrong or doubtful at one place of a file. */
export interface FileFault {
  /** From 1. Absent when the fault is the whole file's. */
  line?: number;
  cause: string;
  fix: string;
}

/** A file that cannot be read as Kubernetes objects. */
export class ManifestError extends Error implements FileFault {
  readonly name = 'ManifestError';
  readonly file: string;
  readonly line?: number;
  readonly cause: string;
  readonly fix: string;

  constructor(file: string, { line, cause, fix }: FileFault) {
    super(`${line ? `${file}:${line}` : file}: ${cause}\n${fix}`);
    this.file = file;
    this.line = line;
    this.cause = cause;
    this.fix = fix;
  }
}
