import { md5 } from '@noble/hashes/legacy';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils';

/** MD5 in hex, which the API's hash annotations hold. It names things and secures nothing. */
export function md5Hex(text: string): string {
  return bytesToHex(md5(utf8ToBytes(text)));
}

/** `<base>-<suffix>`, with the base cut so that the whole fits in a label or a host name. */
export function suffixedName(base: string, suffix: string): string {
  const room = 63 - suffix.length - 1;
  return `${base.slice(0, room).replace(/[-.]+$/, '')}-${suffix}`;
}
