/* eslint-disable no-bitwise */
import { sha256 } from '@noble/hashes/sha256';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils';

const LONGEST_KEY = 1000;

/** For what submitters choose, and so must be hard to collide. */
export const secureDigest = (text: string) =>
  bytesToHex(sha256(utf8ToBytes(text)));

/** Equal only for equal lists, and short however long they are. No digest starts as a list does. */
export function keyOfList(list: unknown[]): string {
  const json = JSON.stringify(list);
  return json.length > LONGEST_KEY ? secureDigest(json) : json;
}

/** A short, stable stand-in for a text (32-bit FNV-1a). Not for secrets. */
export function digest(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) {
    hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  }
  return hash >>> 0;
}
