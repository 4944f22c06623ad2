import {
  attemptOf,
  itemsOf,
  nameOf,
  phaseOf,
  wrapperOfItem,
  type CheckedWrapper,
} from './objects';
import type { Invariant } from './Invariant';

/** An attempt creates each of its objects once, and only after its admission is on record. */
export function createdOnce(): Invariant {
  const created = new Map<string, string[]>();
  return {
    onChange({ before, after }, world) {
      if (before || !after) return [];
      // The wrapper may have been deleted meanwhile. The object must then not remain.
      const wrapper = world.get<CheckedWrapper>(wrapperOfItem(after)?.uid);
      if (!wrapper) return [];
      const subject = nameOf(after);
      if (phaseOf(wrapper) !== 'Creating') {
        const message = `${nameOf(wrapper)} was ${phaseOf(wrapper)} then`;
        return [{ rule: 'CreatedUnadmitted', subject, message }];
      }
      const attempt = attemptOf(wrapper);
      const key = `${wrapper.metadata.uid}/${attempt}/${after.kind}`;
      const earlier = created.get(key) ?? [];
      created.set(key, [...earlier, subject]);
      // Counted too, since a second object may get another generated name.
      const wanted = itemsOf(wrapper).filter(({ kind }) => kind === after.kind);
      if (earlier.length < wanted.length && !earlier.includes(subject))
        return [];
      const message = `attempt ${attempt} of ${nameOf(wrapper)} had already created ${earlier.join(', ')}`;
      return [{ rule: 'CreatedTwice', subject, message }];
    },
  };
}
