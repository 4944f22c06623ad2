import type { ApiError, QueueError } from '@mcad/client';
import { stripVTControlCharacters } from 'node:util';
import { printable } from '../terminal/printable';
import { EXIT_CODES } from './exitCodes';
import { UsageError } from './UsageError';

/** Known by name, because their classes are loaded only with the client. */
const EXPECTED_ERRORS = [
  'ActionRefused',
  'ApiError',
  'ConfigError',
  'InvalidSubmission',
  'ManifestError',
  'MemberError',
  'QueueError',
];

function explain(error: Error): string {
  const { kind, reason } = error as Partial<ApiError & QueueError>;
  if (kind === 'Unauthorized') {
    return `the server did not accept your credentials (${error.message})`;
  }
  if (reason === 'Ambiguous') return `${error.message}\nChoose one with -n.`;
  // Anything else is a fault of ours, and a report of it needs the stack.
  return EXPECTED_ERRORS.includes(error.name)
    ? error.message
    : (error.stack ?? error.message);
}

function explainUsage({ message }: Error, commandId?: string): string {
  const mistake = stripVTControlCharacters(message)
    .replace(/\nSee more help with --help/g, '')
    .replace(/^The following errors? occurred:\s+/, '')
    .replace(/^Parsing (\S+)\s+/, '$1: ');
  const words = ['kubectl mcad', ...(commandId?.split(':') ?? []), '--help'];
  return `${mistake}\nSee "${words.join(' ')}".`;
}

const isInvalidInput = ({ name }: Error) =>
  name === 'InvalidSubmission' || name === 'ManifestError';

/** What to write to stderr for whatever a command threw, and how to exit. */
export function describeFailure(
  thrown: unknown,
  commandId?: string,
): { text: string; exitCode: number } {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const isUsage = error instanceof UsageError || 'oclif' in error;
  const message = isUsage ? explainUsage(error, commandId) : explain(error);
  const otherwise = isInvalidInput(error) ? 'invalidInput' : 'error';
  return {
    text: `error: ${message.split('\n').map(printable).join('\n')}\n`,
    exitCode: EXIT_CODES.any[isUsage ? 'usage' : otherwise],
  };
}

/** Says what went wrong and sets the exit code. The caller may go on. */
export function reportFailure(thrown: unknown, commandId?: string): void {
  const { text, exitCode } = describeFailure(thrown, commandId);
  process.stderr.write(text);
  process.exitCode = exitCode;
}

/** For a failed write of the output. A reader that has left, as `head` does, is no failure. */
export function describeWriteFailure({
  code,
  message,
}: NodeJS.ErrnoException): { text: string; exitCode: number } | undefined {
  if (code === 'EPIPE') return undefined;
  return {
    text: `error: the output cannot be written (${message})\n`,
    exitCode: EXIT_CODES.any.error,
  };
}
