import { md5Hex } from '../revisions/naming';

const LENGTH = 10;

/** Stands for a name in a status, where thousands of names would not fit. */
export const digestOf = (name: string) => md5Hex(name).slice(0, LENGTH);

/** The digests that were joined into one string. */
export function splitDigests(joined = ''): string[] {
  return joined.match(new RegExp(`.{${LENGTH}}`, 'g')) ?? [];
}
