import { outdatedMarks, withoutOutdatedNodes } from '../../placement';
import type { AppWrapper } from '../api';
import type { Item } from './items';
import { withRules, type PodSet } from './podSets';

/** The marks of the updates that have requeued a wrapper. */
export const marksOn = ({ metadata }: AppWrapper) =>
  outdatedMarks(metadata.annotations);

/** The items of a wrapper, whose pods keep off the nodes that those updates have yet to reach. */
export function onUpdatedNodes(items: Item[], object: AppWrapper): Item[] {
  const marks = marksOn(object);
  if (marks.length === 0) return items;
  const narrow = (set: PodSet): PodSet => ({
    ...set,
    ...withRules(
      set.rules.map(each => ({
        ...each,
        affinity: withoutOutdatedNodes(each.affinity, marks),
      })),
    ),
  });
  return items.map(item => ({
    ...item,
    podSets: item.podSets.map(narrow),
    inferred: item.inferred.map(narrow),
  }));
}
