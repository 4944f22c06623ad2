import { ApiError, ConfigError, ManifestError, QueueError } from '@mcad/client';
import { InvalidSubmission } from '@mcad/core';
import { Errors } from '@oclif/core';
import { describeFailure, describeWriteFailure } from './failure';

describe('a failure', () => {
  it.each([
    [new ConfigError('no context "a\u001b[2J"'), 'no context "a\\u001b[2J"'],
    [new ApiError('Network', 'cannot reach it'), 'cannot reach it'],
    [
      new ApiError('Unauthorized', 'Unauthorized'),
      'the server did not accept your credentials (Unauthorized)',
    ],
    [new QueueError('Ambiguous', 'in a, b'), 'in a, b\nChoose one with -n.'],
  ])('is a message with no stack for %s', (error, message) => {
    expect(describeFailure(error)).toEqual({
      text: `error: ${message}\n`,
      exitCode: 1,
    });
  });

  it('exits with 3 for input that is invalid', () => {
    expect(describeFailure(new InvalidSubmission('no name'))).toEqual({
      text: 'error: no name\n',
      exitCode: 3,
    });
  });

  it('exits with 3, as lint does, for a fault of a whole file', () => {
    const empty = new ManifestError('a.yaml', { cause: 'empty', fix: 'Fill.' });
    expect(describeFailure(empty).exitCode).toBe(3);
  });

  it('names a full disk, and is silent about a closed pipe', () => {
    expect(describeWriteFailure({ code: 'ENOSPC', message: 'full' })).toEqual({
      text: 'error: the output cannot be written (full)\n',
      exitCode: 1,
    });
    expect(describeWriteFailure({ code: 'EPIPE' })).toBeUndefined();
  });

  it('points to the help of the command for a mistake in usage', () => {
    expect(describeFailure(new Errors.CLIError('bad'), 'canary:undo')).toEqual({
      text: 'error: bad\nSee "kubectl mcad canary undo --help".\n',
      exitCode: 2,
    });
  });

  it('keeps the stack of a fault of our own', () => {
    expect(describeFailure(new TypeError('oops')).text).toMatch(/\n +at /);
  });
});
