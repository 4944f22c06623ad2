import type { Path } from '@mcad/core';
import type { BuiltInKinds } from './builtInKinds';

/** The kinds of fault. Programs may rely on these names. */
export type LintRule =
  | 'unknown-kind'
  | 'unknown-field'
  | 'missing-field'
  | 'wrong-type'
  | 'invalid-value'
  | 'invalid-wrapper'
  | 'kind-not-allowed'
  | 'demand-mismatch'
  | 'quota-tree'
  | 'doubtful';

/** One fault of one object. */
export interface Finding {
  /** An error is refused, or cannot work. With a warning it works, though hardly as meant. */
  severity: 'error' | 'warning';
  rule: LintRule;
  /** From the object's root. The field need not exist. */
  path: Path;
  cause: string;
  fix: string;
  /** For a misspelt or misplaced field, the one that was probably meant. */
  meant?: Path;
}

export interface LintOptions {
  builtIn: BuiltInKinds;
  /** Where objects that name no namespace will go, if that is known. */
  namespace?: string;
}

const finding =
  (severity: Finding['severity']) =>
  (rule: LintRule, path: Path, cause: string, fix: string): Finding => ({
    severity,
    rule,
    path,
    cause,
    fix,
  });

export const error = finding('error');
export const warning = finding('warning');

export const isWithin = (path: Path, parent: Path) =>
  parent.every((step, index) => path[index] === step);

/** The findings of a part, as findings of the whole. */
export function under(parent: Path, findings: Finding[]): Finding[] {
  return findings.map(({ path, meant, ...rest }) => ({
    ...rest,
    path: [...parent, ...path],
    ...(meant && { meant: [...parent, ...meant] }),
  }));
}

/** Whether rules that take the types for granted can run. */
export function isWellFormed(findings: Finding[]): boolean {
  return !findings.some(({ rule }) =>
    ['wrong-type', 'missing-field'].includes(rule),
  );
}

/** A value for a message: as JSON, and short. */
export function quoted(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > 60 ? `${text.slice(0, 59).toWellFormed()}…` : text;
}
