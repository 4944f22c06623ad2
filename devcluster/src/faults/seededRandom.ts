import { hash } from 'node:crypto';

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** The same seed always gives the same numbers. */
export function seededRandom(seed: string | number): Random {
  let drawn = 0;
  return () =>
    hash('sha256', `${seed}/${drawn++}`, 'buffer').readUInt32BE() / 2 ** 32;
}

/** One of these, each as likely as any other. */
export function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[Math.floor(random() * choices.length)] as T;
}
