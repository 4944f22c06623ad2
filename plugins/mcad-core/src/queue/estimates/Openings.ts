// The room that the line will leave, for people who ask about a newcomer and may not list nodes.
import { totalRequests, type PodSet } from '../../appwrapper/model';
import { toTimestamp } from '../../kube';
import {
  addResources,
  raiseResources,
  readResources,
  toResourceList,
  type Resources,
} from '../../placement';
import { covers, isUsable, type Nodes } from '../room';
import type { Estimate, EstimateBasis, ForecastSummary } from './api';

const MOST_OPENINGS = 32;

interface Opening {
  at: number;
  free: Resources;
  mostFree: Resources;
  basis: EstimateBasis[];
}

const withoutPods = (amounts: Resources) =>
  new Map([...amounts].filter(([resource]) => resource !== 'pods'));

export class Openings {
  private readonly kept: Opening[] = [];
  private readonly best = { free: new Map(), mostFree: new Map() };

  /** Keeps this moment if more of something is free than at any before. */
  note(nodes: Nodes, at: number, basis: EstimateBasis[]): void {
    // What is free at present is told elsewhere, and its time would drift.
    if (basis.length === 0) return;
    const [free, mostFree] = [new Map(), new Map()];
    for (const room of nodes.all()) {
      if (!isUsable(room.node)) continue;
      addResources(free, room.free);
      raiseResources(mostFree, room.free);
    }
    for (const each of [free, mostFree]) each.delete('pods');
    const { best } = this;
    if (covers(best.free, free) && covers(best.mostFree, mostFree)) return;
    raiseResources(best.free, free);
    raiseResources(best.mostFree, mostFree);
    this.kept.push({ at, free, mostFree, basis });
  }

  /** Evenly thinned, with the first and the last. */
  summarize(): ForecastSummary['openings'] {
    const stride = Math.ceil(this.kept.length / (MOST_OPENINGS - 1));
    const last = this.kept.length - 1;
    return this.kept
      .filter((_, index) => index % stride === 0 || index === last)
      .map(({ at, free, mostFree, basis }) => ({
        at: toTimestamp(at),
        free: toResourceList(free),
        mostFree: toResourceList(mostFree),
        basis,
      }));
  }
}

/** The first opening that is large enough. It knows nothing of selectors, taints or quota. */
export function estimateFromOpenings(
  podSets: readonly PodSet[],
  { unknown, openings = [] }: ForecastSummary = { unknown: 'Pending' },
): Estimate {
  const total = withoutPods(totalRequests(podSets));
  const opening = openings.find(
    ({ free, mostFree }) =>
      covers(readResources(free), total) &&
      podSets.every(({ requests }) =>
        covers(readResources(mostFree), withoutPods(requests)),
      ),
  );
  return opening
    ? { startsAt: opening.at, basis: opening.basis }
    : { unknown: unknown ?? 'OpenEnded' };
}
