// The priority that a wrapper takes from the PriorityClasses of its pods.
import type { WrapperRecord } from '../appwrapper/api';
import { askedPriority, type Wrapper } from '../appwrapper/model';
import { COPY_LABELS } from '../clusters/api';
import { capOf, type PriorityCaps } from '../quota/priorityCaps';

type PodPriority = WrapperRecord['podPriority'];
type Classes = PriorityCaps['classes'];

function highestClass({ inferred }: Wrapper, classes: NonNullable<Classes>) {
  const named = inferred.flatMap(({ priorityClassName: className = '' }) => {
    const value = classes.get(className);
    return value === undefined ? [] : { className, value };
  });
  return named.sort((a, b) => b.value - a.value)[0] ?? { value: 0 };
}

/** A priority speaks to the hub's queue, and not to that of the member with the copy. */
const isCopy = ({ object }: Wrapper) =>
  Boolean(object.metadata.labels?.[COPY_LABELS.hub]);

/**
 * Whether it was queued by a release that knew no classes, turns or fair share, and so recorded no
 * class. An upgrade must neither evict it nor move it back in line.
 */
export function predatesUpgrade(wrapper: Wrapper, classes: Classes): boolean {
  const { object, record } = wrapper;
  if (!classes || !object.status?.mcad || isCopy(wrapper)) return false;
  return !record.podPriority || record.podPriority.predatesUpgrade === true;
}

/** What to record. The class of one that predates the upgrade counts only once it runs, and only upwards. */
export function podPriorityOf(wrapper: Wrapper, classes: Classes): PodPriority {
  const { podPriority: recorded, phase } = wrapper.record;
  if (!classes || isCopy(wrapper)) return recorded;
  if (phase === 'Queued') {
    const isOlder = wrapper.object.status?.mcad && !recorded;
    return isOlder ? undefined : highestClass(wrapper, classes);
  }
  if (recorded) return recorded;
  const highest = highestClass(wrapper, classes);
  return highest.value > 0 ? { ...highest, predatesUpgrade: true } : undefined;
}

/** As `wrapper.priority`, without waiting for the class to be recorded. */
export const priorityOf = (wrapper: Wrapper, { classes }: PriorityCaps) =>
  askedPriority(wrapper.object, podPriorityOf(wrapper, classes));

/** What the class of its pods adds to its priority, under its cap. */
export function priorityOfPods(wrapper: Wrapper, caps: PriorityCaps) {
  const own = askedPriority(wrapper.object, undefined);
  const all = Math.min(
    priorityOf(wrapper, caps),
    capOf(caps, wrapper.namespace),
  );
  return all > own ? all - own : undefined;
}
