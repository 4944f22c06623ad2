// What each node of the quota trees has used lately, as one figure that fades with a half-life.
import { HOUR, isAccelerator, ONE, sharedAnswers } from '../../kube';
import { splitFlavor, type Resources } from '../../placement';

/** Beside an accelerator all else hardly counts. Without any, a core is worth 4 GiB. */
function worthOfUnit(resource: string): number {
  if (isAccelerator(resource)) return 1;
  if (resource === 'memory') return 1 / 40_000 / 2 ** 30;
  return /storage|hugepages/.test(resource) ? 0 : 1 / 10_000;
}

const remembered = sharedAnswers<{ whole?: string; worth: number }>();

/** For a flavor's part of a resource, `whole` names that. */
const unitOf = (name: string) =>
  remembered(name, () => {
    const { resource, flavor } = splitFlavor(name);
    return { whole: flavor && resource, worth: worthOfUnit(resource) };
  });

/** Several resources as one figure, in accelerators. */
export function sizeOf(amounts: Resources | undefined): number {
  let size = 0;
  for (const [name, amount] of amounts ?? []) {
    const { whole, worth } = unitOf(name);
    if (!whole || !amounts?.has(whole))
      size += (Number(amount) / Number(ONE)) * worth;
  }
  return size;
}

/** `hours` were used by the time `since`, and `size` has been in use from then on. */
export interface UseAccount {
  hours: number;
  size: number;
  since: number;
}

export function hoursAt(
  { hours, size, since }: UseAccount,
  now: number,
  halfLife: number,
): number {
  const meanLife = halfLife / Math.LN2;
  const faded = -Math.expm1(-Math.max(0, now - since) / meanLife);
  return hours + faded * ((size * meanLife) / HOUR - hours);
}

export class RecentUse {
  /** By the key of the quota node. Only a change of size replaces one, so time alone changes nothing here. */
  constructor(readonly accounts = new Map<string, UseAccount>()) {}

  hoursOf(key: string, now: number, halfLife: number): number {
    const account = this.accounts.get(key);
    return account ? hoursAt(account, now, halfLife) : 0;
  }

  /** True when that is news. */
  setSize(key: string, size: number, now: number, halfLife: number): boolean {
    if (size === (this.accounts.get(key)?.size ?? 0)) return false;
    const hours = this.hoursOf(key, now, halfLife);
    this.accounts.set(key, { hours, size, since: now });
    return true;
  }
}
