import type { ApiError, QueueError } from '@mcad/client';
import { Errors } from '@oclif/core';
import { stripVTControlCharacters } from 'node:util';
import { COMMANDS } from '../commands';
import { printable } from '../terminal/printable';
import { EXIT_CODES } from './exitCodes';
import { UsageError } from './UsageError';

/** Known by name, because their classes are loaded only with the client. */
const EXPECTED_ERRORS = [
  'ActionRefused',
  'ApiError',
  'ConfigError',
  'ManifestError',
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

/** oclif takes every word after a command that has no arguments for part of its ID. */
function explainUnknown(id: string): string {
  if (id.startsWith('-')) return 'a command is needed';
  const words = (text: string) => text.replaceAll(':', ' ');
  const known = Object.keys(COMMANDS).find(each => id.startsWith(`${each}:`));
  return known
    ? `${words(known)} takes no arguments, but was given "${words(id.slice(known.length + 1))}"`
    : `unknown command "${words(id)}"`;
}

function explainUsage({ message }: Error): string {
  const mistake = stripVTControlCharacters(message)
    .replace('\nSee more help with --help', '')
    .replace(/^command (.*) not found\.?$/i, (_, id) => explainUnknown(id));
  return `${mistake}\nSee "kubectl mcad --help", or add --help to a command.`;
}

/** What to write to stderr for whatever a command threw, and how to exit. */
export function describeFailure(thrown: unknown): {
  text: string;
  exitCode: number;
} {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const isUsage =
    error instanceof Errors.CLIError || error instanceof UsageError;
  const message = isUsage ? explainUsage(error) : explain(error);
  return {
    text: `error: ${message.split('\n').map(printable).join('\n')}\n`,
    exitCode: isUsage ? EXIT_CODES.usage : EXIT_CODES.error,
  };
}
