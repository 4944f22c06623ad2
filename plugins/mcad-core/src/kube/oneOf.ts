import { z } from 'zod';

/** A plain string in the CRD, so that a status stays writable when a later release adds a word. */
export const oneOf = <const Word extends string>(what: string, words: Word[]) =>
  z
    .string()
    .describe(`${what}: ${words.join(', ')}.`) as unknown as z.ZodType<Word>;
