import { viewQueue, type AppWrapper, type ClosedNodes } from '@mcad/core';
import { summaryIn, type SummaryRead } from './controllerState';
import { inScope, summaryNotices, type Notice } from './notices';
import type { WrapperReach } from './wrapperSources';

/** Whose wrappers are meant. Without a namespace, those of all. */
export interface QueueScope {
  namespace?: string;
}

/** A scope, narrowed by labels. */
export interface QueueSelection extends QueueScope, WrapperReach {
  /** Only those whose labels match. Capacity and positions stay the whole cluster's. */
  labelSelector?: string;
  /** From the API server's cache, which may be a moment behind. Finished tasks of arrays then cost nothing. */
  fromCache?: boolean;
  /** Of a long queue, only as much as a screen can show. `moreThan` then says what was left out. */
  abridged?: boolean;
}

/** The queue as one person may see it. */
export interface QueueReport extends QueueScope {
  /** The gravest first. */
  notices: Notice[];
  queue: ReturnType<typeof viewQueue>;
  /** The cordoned and unready nodes, if there are any and the caller may list nodes. */
  closedNodes?: ClosedNodes;
  /** The lists that were `abridged`, each with a number that its true length exceeds. Their counts are only of what was read. */
  moreThan?: Partial<Record<'waiting' | 'running' | 'finished', number>>;
}

/** The wrappers that were read. With a `refusal`, the caller may not list them. */
export interface ListedJobs extends Pick<QueueReport, 'moreThan'> {
  found: readonly AppWrapper[];
  refusal?: Error | boolean;
}

const WHAT_IS_SHOWN = {
  waiting: 'any at the front of the queue and some others that wait',
  running: 'those in trouble and some others that run',
  finished: 'none that have finished',
};

function abridgedNotices({ moreThan = {} }: ListedJobs): Notice[] {
  const shown = Object.entries(WHAT_IS_SHOWN).flatMap(([list, words]) =>
    list in moreThan ? words : [],
  );
  const message = `There are too many to read at once. Shown: ${shown.join('; ')}.`;
  return shown.length ? [{ reason: 'Abridged', message }] : [];
}

function scopeNotices(
  { namespace, labelSelector }: QueueSelection,
  isRefused: boolean,
  { othersAhead }: ReturnType<typeof viewQueue>,
): Notice[] {
  if (isRefused) {
    const message = `You may not list wrappers ${inScope(namespace)}, so none are shown.`;
    return [{ reason: 'WrappersForbidden', message }];
  }
  if (labelSelector) {
    const message = `Only those whose labels match ${labelSelector} are shown.`;
    return [{ reason: 'Selected', message }];
  }
  // In the whole cluster, a stranger is a wrapper that was deleted a moment ago.
  if (!namespace || !othersAhead) return [];
  const others =
    othersAhead === 1
      ? '1 job of another namespace is'
      : `${othersAhead} jobs of other namespaces are`;
  const message = `${others} ahead of work here in the queue.`;
  return [{ reason: 'OthersAhead', message }];
}

/** Puts together what was read. */
export function reportQueue(
  scope: QueueSelection,
  listed: ListedJobs,
  summary: SummaryRead,
  graverNotices: Notice[] = [],
): QueueReport {
  const { found, refusal, moreThan } = listed;
  const queue = viewQueue(found, summaryIn(summary));
  // Only a whole list tells which are the latest, and which are others'.
  if (moreThan?.finished) queue.finished = [];
  if (moreThan?.waiting) queue.othersAhead = 0;
  return {
    namespace: scope.namespace,
    notices: [
      ...graverNotices,
      ...summaryNotices(summary),
      ...scopeNotices(scope, !!refusal, queue),
      ...abridgedNotices(listed),
    ],
    queue,
    moreThan,
  };
}
