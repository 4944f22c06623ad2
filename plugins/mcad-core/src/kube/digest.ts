/* eslint-disable no-bitwise */

/** A short, stable stand-in for a text (32-bit FNV-1a). Not for secrets. */
export function digest(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) {
    hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  }
  return hash >>> 0;
}
