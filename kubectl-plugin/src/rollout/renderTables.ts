// Lists as in `kubectl get`: one line each, and nothing is cut or left out.
import type { QueueScope, RolloutHistory, RolloutPods } from '@mcad/client';
import type { RevisionView, RolloutView } from '@mcad/core';
import { age, renderNotices } from '../queue/cells';
import type { Screen } from '../terminal/screen';
import { table } from '../terminal/table';
import { paragraphs, wrap } from '../terminal/text';
import {
  podState,
  readyContainers,
  readyCount,
  revisionCells,
  stateWords,
  timeLeft,
} from './cells';

export interface ListedRollouts extends QueueScope {
  items: RolloutView[];
}

function numberOf({ revisions }: RolloutView, role: RevisionView['role']) {
  return String(revisions.find(each => each.role === role)?.number ?? '-');
}

function rolloutRows(list: ListedRollouts, screen: Screen, columns?: number) {
  const rows = list.items.map(rollout => [
    rollout.namespace,
    rollout.name,
    stateWords(rollout, screen),
    readyCount(rollout),
    numberOf(rollout, 'active'),
    numberOf(rollout, 'canary'),
    (rollout.canary && timeLeft(rollout.canary, screen)) ?? '-',
    age(screen, rollout.createdAt),
    rollout.cause?.reason ?? '-',
    rollout.summary,
  ]);
  if (!rows.length) return [];
  const heading =
    'NAMESPACE NAME STATE READY ACTIVE CANARY LEFT AGE REASON MESSAGE';
  const from = list.namespace ? 1 : 0;
  return table(
    [heading.split(' '), ...rows].map(row => row.slice(from, columns)),
  );
}

export const renderRollouts = (list: ListedRollouts, screen: Screen) =>
  rolloutRows(list, screen, -1);

export const renderWideRollouts = (list: ListedRollouts, screen: Screen) =>
  rolloutRows(list, screen);

export function renderPods({ items }: RolloutPods, screen: Screen): string[] {
  if (!items.length) return [];
  return table([
    'NODE POD REVISION STATUS READY RESTARTS AGE'.split(' '),
    ...items.map(pod => [
      (pod.node ?? '-') + (pod.nodeReady === false ? ' (not ready)' : ''),
      pod.name,
      `${pod.revision ?? '-'}${pod.canary ? ' (canary)' : ''}`,
      podState(pod, screen),
      readyContainers(pod),
      String(pod.restarts),
      age(screen, pod.createdAt),
    ]),
  ]);
}

/** Below a revision stand the cause of its change and that of its failure. */
export function renderHistory(
  { items, notices }: RolloutHistory,
  screen: Screen,
): string[] {
  if (!items.length) return [];
  const [heading = '', ...rows] = table([
    ['REVISION', 'ROLE', 'READY', 'AGE', 'REPLICA SET', 'IMAGES'],
    ...items.map(revision => {
      const { number, role, ready, images } = revisionCells(revision, screen);
      const since = age(screen, revision.startedAt);
      return [number, role, ready, since, revision.replicaSet, images];
    }),
  ]);
  const lines = items.flatMap(({ changeCause, failure }, index) => [
    rows[index] ?? '',
    ...[
      changeCause,
      failure && `${failure.reason}: ${failure.message}`,
    ].flatMap(note => (note ? wrap(note, screen.width, '  ') : [])),
  ]);
  return paragraphs(renderNotices(notices, screen), [heading, ...lines]);
}
