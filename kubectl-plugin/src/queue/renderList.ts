import type { QueueScope } from '@mcad/client';
import type { WrapperView } from '@mcad/core';
import type { Screen } from '../terminal/screen';
import { table } from '../terminal/table';
import { age, paintStage, podCount } from './cells';

export interface WrapperList extends QueueScope {
  items: WrapperView[];
}

/** One line for each wrapper, as in `kubectl get`: nothing is cut or left out. */
export function renderList(list: WrapperList, screen: Screen): string[] {
  if (!list.items.length) return [];
  const rows = [
    'NAMESPACE NAME STAGE POSITION PRIORITY PODS AGE REASON'.split(' '),
    ...list.items.map(wrapper => [
      wrapper.namespace,
      wrapper.name,
      paintStage(screen, wrapper.stage),
      String(wrapper.position ?? '-'),
      String(wrapper.priority),
      podCount(wrapper),
      age(screen, wrapper.createdAt),
      wrapper.reason ?? '-',
    ]),
  ];
  return table(list.namespace ? rows.map(row => row.slice(1)) : rows);
}
