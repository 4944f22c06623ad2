// Compares two failure rates with an e-process (universal inference): the likelihood of two free
// rates under Jeffreys priors, over the best likelihood of one common rate. If there is a common
// rate, the ratio is below a martingale of mean 1, so by Ville's inequality it ever reaches 1/α
// with probability α at most, however often it is looked at.

/** How the jobs on one group of nodes ended. */
export interface Tally {
  failed: number;
  succeeded: number;
}

/** The most often that a whole canary is blamed for failures that are alike everywhere. */
const FALSE_ALARMS = 0.01;
/** With very many jobs, a difference can be certain and yet too small to matter. */
const LEAST_ODDS_RATIO = 2;

function logMixture({ failed, succeeded }: Tally): number {
  let sum = 0;
  for (let n = 0; n < failed; n++) sum += Math.log((n + 0.5) / (n + 1));
  for (let n = 0; n < succeeded; n++) {
    sum += Math.log((n + 0.5) / (failed + n + 1));
  }
  return sum;
}

function logBestFit(failed: number, succeeded: number): number {
  const term = (count: number) =>
    count && count * Math.log(count / (failed + succeeded));
  return term(failed) + term(succeeded);
}

/** Whether jobs fail clearly more often on updated nodes. The canary's `waves` share the risk. */
export function failsMoreOften(
  updated: Tally,
  others: Tally,
  { minCases, waves }: { minCases: number; waves: number },
): boolean {
  if (updated.failed + updated.succeeded < minCases) return false;
  const isMuchWorse =
    updated.failed * others.succeeded >
    LEAST_ODDS_RATIO * others.failed * updated.succeeded;
  if (!isMuchWorse) return false;
  const common = logBestFit(
    updated.failed + others.failed,
    updated.succeeded + others.succeeded,
  );
  const evidence = logMixture(updated) + logMixture(others) - common;
  return evidence >= Math.log(waves / FALSE_ALARMS);
}
