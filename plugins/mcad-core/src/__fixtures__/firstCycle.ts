import { readWrapper } from '../appwrapper/model';
import { scheduleOnce } from '../queue/scheduleOnce';

/** A first cycle, with the verdict on each wrapper that has one. Admissions come first, in order. */
export function firstCycle(cluster, now) {
  const decided = scheduleOnce(cluster, now);
  const verdicts = [...decided.admitted, ...cluster.wrappers.map(readWrapper)]
    .map(each => [each, decided.queue.verdictOn(each)])
    .filter(([, verdict]) => verdict);
  return { ...decided, verdicts: new Map(verdicts) };
}
