/** A mistake on the command line. Unlike oclif's `CLIError`, it can be thrown without loading oclif. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}
