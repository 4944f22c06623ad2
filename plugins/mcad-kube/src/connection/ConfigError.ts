/** There is no usable way to reach a cluster. The message says what to correct, and where. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';
}
