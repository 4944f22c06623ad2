/** `failed` is for the thing that was asked about, and `error` for the command itself. */
export const EXIT_CODES = { error: 1, usage: 2, failed: 3, timedOut: 4 };
