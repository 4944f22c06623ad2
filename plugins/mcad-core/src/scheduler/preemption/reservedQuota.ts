// A winner may need quota that is reserved for a job ahead of it, if its victims give back as much.
import { mightFitWithout } from '../assign/destinations';
import type { SpotOptions } from '../assign/spots';
import { sparesQuota } from '../backfill/constraints';
import type { Reservation } from '../backfill/reservation';
import { quotaLeft, takenOf, type Charge } from '../limits/limit';
import type { Freed } from '../snapshot/Freed';
import {
  CERTAINTY,
  type AdmittedWorkload,
  type Destination,
  type EquivalenceClass,
} from '../workload';

/** What a winner's victims must make way for. */
export interface ToFree {
  /** It is also charged what is left of each limit but not its to take. */
  destination: Destination;
  /** False for one on whose end a reservation counts already. */
  givesBack(victim: AdmittedWorkload): boolean;
}

function withReserved(
  soon: Freed,
  tight: readonly Reservation[],
  { limit, amounts }: Charge,
): Charge {
  const more = [...amounts].map(([resource, amount]) => {
    const left = quotaLeft(soon, limit, resource);
    let open = left;
    for (const { spareQuota } of tight) {
      const spare = spareQuota.get(limit.key)?.get(resource) ?? open;
      if (spare < open) open = spare;
    }
    // Behind work with no time limit there is less than none to spare, and the winner must not make that worse.
    const reserved = left - (open > 0n ? open : 0n);
    return [resource, reserved > 0n ? amount + reserved : amount] as const;
  });
  return { limit, amounts: new Map(more) };
}

/** `soon` is without the work that is leaving. Undefined where reserved quota alone is in its way: nobody is evicted for that. */
export function toFreeBehind(
  ahead: readonly Reservation[],
  soon: Freed,
  destination: Destination,
  options: SpotOptions,
): ToFree | undefined {
  const tight = ahead.filter(each => !sparesQuota(each, destination.charges));
  if (tight.length === 0) return { destination, givesBack: () => true };
  if (mightFitWithout(soon, destination, options)) return undefined;
  const charges = destination.charges.map(each =>
    withReserved(soon, tight, each),
  );
  // One that has no start time counts on all that has a limit.
  const goneAt = Math.max(
    ...tight.map(({ ahead: work }) =>
      work.certainty === CERTAINTY.byLimit ? work.goneAt : Infinity,
    ),
  );
  return {
    destination: { ...destination, charges },
    givesBack: ({ end }) =>
      end?.certainty !== CERTAINTY.byLimit || end.time > goneAt,
  };
}

/** Whether a nominee would take reserved quota, were its victims under notice to run on. */
export function needsQuotaOf(
  noticed: readonly AdmittedWorkload[],
  { destinations }: EquivalenceClass,
  ahead: readonly Reservation[],
): boolean {
  const withTheirs = ({ limit, amounts }: Charge): Charge => {
    const sums = [...amounts].map(([resource, amount]) => {
      const theirs = noticed.map(each => takenOf(each, limit, resource));
      return [resource, theirs.reduce((a, b) => a + b, amount)] as const;
    });
    return { limit, amounts: new Map(sums) };
  };
  return (
    noticed.length > 0 &&
    destinations.some(({ charges }) =>
      ahead.some(each => !sparesQuota(each, charges.map(withTheirs))),
    )
  );
}
