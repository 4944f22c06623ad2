import type { QueueScope } from '@mcad/client';
import { silentFailure, type WrapperView } from '@mcad/core';
import type { Screen } from '../terminal/screen';
import { table } from '../terminal/table';
import {
  age,
  demandWords,
  paintStage,
  podCount,
  priorityCell,
  shownName,
} from './cells';

export interface WrapperList extends QueueScope {
  items: WrapperView[];
}

/** On a hub, it follows the stage. */
const MEMBER_COLUMN = 3;

/** One word for a script that splits the columns: `ItemFailed,OOMKilled`. */
function reasonCell({ stage, reason, failures, earlierAttempts }: WrapperView) {
  const latest =
    reason === 'RetryPause' ? earlierAttempts.at(-1)?.failures : failures;
  const cause =
    stage === 'Completed' ? undefined : silentFailure(latest)?.reason;
  return [reason, cause].filter(Boolean).join() || '-';
}

/** One line for each wrapper, as in `kubectl get`: nothing is cut or left out. */
function renderRows(list: WrapperList, screen: Screen, columns?: number) {
  if (!list.items.length) return [];
  const rows = [
    'NAMESPACE NAME STAGE POSITION PRIORITY PODS AGE REASON ATTEMPTS PREEMPTED QUOTA DEMAND MESSAGE'.split(
      ' ',
    ),
    ...list.items.map(wrapper => [
      wrapper.namespace,
      shownName(wrapper),
      paintStage(screen, wrapper.stage),
      String(wrapper.position ?? '-'),
      priorityCell(wrapper),
      podCount(wrapper),
      age(screen, wrapper.createdAt),
      reasonCell(wrapper),
      String(wrapper.attempts),
      String(wrapper.preemptionCount),
      Object.values(wrapper.quota ?? {}).join() || '-',
      demandWords(wrapper.demand),
      wrapper.message,
    ]),
  ];
  if (list.items.some(({ member }) => member)) {
    const members = ['MEMBER', ...list.items.map(each => each.member ?? '-')];
    rows.forEach((row, index) =>
      row.splice(MEMBER_COLUMN, 0, members[index] ?? ''),
    );
  }
  return table(rows.map(row => row.slice(list.namespace ? 1 : 0, columns)));
}

const WIDE_COLUMNS = 5;

export const renderList = (list: WrapperList, screen: Screen) =>
  renderRows(list, screen, -WIDE_COLUMNS);

export const renderWideList = (list: WrapperList, screen: Screen) =>
  renderRows(list, screen);
