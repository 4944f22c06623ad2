import type { Demand } from '../../clusters/fleet/pinning';
import type { Finding, Victim } from './Preemptor';

/** Where a wrapper can have room, and who has to go for it. */
export interface Claim {
  demand: Demand;
  victims: Victim[];
}

const highest = ({ victims }: Claim) =>
  victims.reduce(
    (most, { holder }) => Math.max(most, holder.priority),
    -Infinity,
  );

/** On a hub each member gives a finding. The lowest highest priority wins, then the fewest victims, then the first. */
export function cheapestClaim(
  findings: (Finding & { demand: Demand })[],
): Claim | undefined {
  return findings
    .filter((each): each is Claim => !!each.victims)
    .sort(
      (a, b) => highest(a) - highest(b) || a.victims.length - b.victims.length,
    )[0];
}
