import { ApiError, ConfigError, QueueError } from '@mcad/client';
import { Errors } from '@oclif/core';
import { describeFailure } from './failure';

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

  it.each([
    ['sattus', 'unknown command "sattus"'],
    ['status:train', 'status takes no arguments, but was given "train"'],
    ['-A', 'a command is needed'],
  ])('is one of usage for the command %s', (id, words) => {
    expect(
      describeFailure(new Errors.CLIError(`command ${id} not found`)),
    ).toEqual({
      text: expect.stringContaining(words),
      exitCode: 2,
    });
  });

  it('keeps the stack of a fault of our own', () => {
    expect(describeFailure(new TypeError('oops')).text).toMatch(/\n +at /);
  });
});
