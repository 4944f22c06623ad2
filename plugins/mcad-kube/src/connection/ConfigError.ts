/** There is no usable way to reach a cluster. The message says what to correct, and where. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';

  /** @param withoutValues - The cause for those who may not read the configuration. */
  constructor(
    message: string,
    readonly withoutValues = 'it is not valid',
  ) {
    super(message);
  }
}

/** `words` are fixed. Whatever comes from the configuration goes in `values`. */
export const misconfigured = (words: string, values = '') =>
  new ConfigError(words + values, words);

/** Runs `read`, and says in its `ConfigError` which file or entry was being read. */
export async function within<T>(place: string, read: () => T | Promise<T>) {
  try {
    return await read();
  } catch (error) {
    if (error instanceof ConfigError)
      error.message = `${place}: ${error.message}`;
    throw error;
  }
}
