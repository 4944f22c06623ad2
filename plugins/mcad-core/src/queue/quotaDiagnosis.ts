// "Why am I waiting?", for a wrapper that a hard node of a quota tree holds up.
import type { Waiting } from '../appwrapper/api';
import { memoizeByObject } from '../kube';
import { addResources, keyOfAmounts, type Resources } from '../placement';
import type { QuotaNode } from '../quota/forest';
import type { Charge, Ledger } from '../quota/Ledger';
import { describeShortfalls, shortfallsOf } from './shortfalls';

function explainAt(node: QuotaNode, amounts: Resources, used: Resources) {
  const { name: quota, tree } = node;
  const asked = new Map(
    [...amounts].filter(([r]) => tree.resources.includes(r)),
  );
  const limit =
    node === tree.root
      ? `quota tree "${tree.name}"`
      : `hard limit of "${quota}" in the quota tree "${tree.name}"`;
  const never = shortfallsOf(asked, node.quota);
  const left = addResources(new Map(node.quota), used, -1);
  const shortfalls = never.length ? never : shortfallsOf(asked, left);
  const waiting: Waiting = {
    reason: never.length ? 'NeverFits' : 'QuotaExceeded',
    tree: tree.name,
    quota,
    shortfalls,
    message: never.length
      ? `Can never fit the ${limit}: needs ${describeShortfalls(never, 'allowed')}.`
      : `The ${limit} has too little left: needs ${describeShortfalls(shortfalls, 'left')}.`,
  };
  return waiting;
}

/** An explanation holds until the use of its node changes, which gives that a new map. */
const explanationsFor = memoizeByObject(
  (_used: Resources) => new WeakMap<QuotaNode, Map<string, Waiting>>(),
);
const MOST_REMEMBERED = 1000;

function explain(ledger: Ledger, node: QuotaNode, amounts: Resources): Waiting {
  const used = ledger.used(node);
  let known = explanationsFor(used).get(node);
  if (!known) explanationsFor(used).set(node, (known = new Map()));
  const key = keyOfAmounts(amounts);
  const waiting = known.get(key) ?? explainAt(node, amounts, used);
  if (known.size < MOST_REMEMBERED) known.set(key, waiting);
  return waiting;
}

/** The limit that a charge would exceed: one that it can never fit, or else the lowest. */
export function quotaObstacle(
  ledger: Ledger,
  charge: Charge,
): Waiting | undefined {
  const reasons = ledger
    .limitsExceeded(charge)
    .map(node => explain(ledger, node, charge.amounts));
  return reasons.find(({ reason }) => reason === 'NeverFits') ?? reasons[0];
}
