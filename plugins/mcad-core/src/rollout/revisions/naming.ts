import { md5 } from '@noble/hashes/legacy';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils';

/** MD5 in hex, which the API's hash annotations hold. It names things and secures nothing. */
export function md5Hex(text: string): string {
  return bytesToHex(md5(utf8ToBytes(text)));
}

/** `<base>-<suffix>`, with the base cut so that the whole fits in a label or a host name. */
export function suffixedName(base: string, suffix: string): string {
  const longest = 63 - suffix.length - 1;
  return `${base.slice(0, longest).replace(/[-.]+$/, '')}-${suffix}`;
}

const DIGEST_LENGTH = 10;

/** Stands for a name in a status, where thousands of names would not fit. */
export const shortDigest = (name: string) =>
  md5Hex(name).slice(0, DIGEST_LENGTH);

/** The digests that were joined into one string. */
export function splitDigests(joined = ''): string[] {
  return joined.match(new RegExp(`.{${DIGEST_LENGTH}}`, 'g')) ?? [];
}
