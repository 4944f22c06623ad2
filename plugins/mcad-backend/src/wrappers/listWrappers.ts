import {
  WRAPPER_SECTIONS,
  type WrapperList,
  type wrapperQuerySchema,
  type WrapperRow,
} from '@mcad/common';
import {
  viewTimeline,
  viewWrapper,
  type AppWrapper,
  type WrapperView,
} from '@mcad/core';
import type { z } from 'zod';
import type { IsMine } from '../access/Belongings';
import { ClusterViewer, type ReadGrants } from '../access/ClusterViewer';
import {
  commonKey,
  pageOf,
  select,
  tally,
  type ListEntry,
  type ListContext,
  type SortKey,
} from '../http/listing';
import { scrub } from '../redaction/scrub';
import { CONCERNS, needsAttention } from './attention';
import { factsOf } from './factsOf';
import { placeOf } from './placeOf';
import { WRAPPER, wrapperSecrets } from './wrapperKind';

type WrapperListQuery = z.output<typeof wrapperQuerySchema>;

const STAGES: WrapperView['stage'][] = Object.values(WRAPPER_SECTIONS).flat();

/** The order of the core's `viewQueue`, over several clusters. */
function queueKey({ object, link }: ListEntry<AppWrapper>): SortKey {
  const { stage, section, priority, admittedAt, finishedAt } = factsOf(object);
  if (section === 'running') return [2, admittedAt];
  if (section === 'finished')
    return [3, finishedAt ? -Date.parse(finishedAt) : 0];
  const { uid, creationTimestamp } = object.metadata;
  const isQueued = stage === 'Waiting';
  return [
    isQueued ? 0 : 1,
    (isQueued && placeOf(link.queue, object)?.position) || Infinity,
    -priority,
    creationTimestamp,
    object.status?.controllerfirsttimestamp ?? '~',
    uid,
  ];
}

function sortKey(
  sort: WrapperListQuery['sort'],
  entry: ListEntry<AppWrapper>,
): SortKey {
  if (sort === 'queue') return queueKey(entry);
  if (sort === 'attention') {
    const { concern } = factsOf(entry.object);
    return [concern ? CONCERNS.indexOf(concern) : Infinity, ...queueKey(entry)];
  }
  if (sort === 'stage') return [STAGES.indexOf(factsOf(entry.object).stage)];
  if (sort === 'priority') return [factsOf(entry.object).priority];
  return commonKey(sort, entry);
}

function rowOf(
  { object, link, cluster, owners }: ListEntry<AppWrapper>,
  viewer: ClusterViewer,
): WrapperRow {
  const place = placeOf(link.queue, object);
  const {
    items,
    assignment,
    history,
    actions,
    earlierAttempts,
    preemptions,
    ...view
  } = viewWrapper(object, place, viewer);
  return scrub({ ...view, cluster, owners }, wrapperSecrets(object));
}

/** Only for clusters in which the caller may read a wrapper, and naming only those. */
function timelinesOf(
  entries: ListEntry<AppWrapper>[],
  mine: ListEntry<AppWrapper>[],
): WrapperList['timelines'] {
  const first = new Set(mine.map(({ object }) => object.metadata.uid));
  return [...Map.groupBy(entries, ({ cluster }) => cluster)].flatMap(
    ([cluster, own]) => {
      const objects = own.map(({ object }) => object);
      const summary = own[0]?.link.queue.summary;
      const timeline = viewTimeline(objects, summary, first);
      return timeline ? { cluster, ...timeline } : [];
    },
  );
}

/** One page of the wrappers that the caller may read, from the caches. */
export function listWrappers(
  context: ListContext & Pick<ReadGrants, 'rollouts'> & { isMine?: IsMine },
  query: WrapperListQuery,
): WrapperList {
  const { entries: selected, ...rest } = select(context, WRAPPER, query);
  // A caller that knows no kinds would take a Job for the wrapper of that name.
  const live = selected.filter(({ object }) => {
    const { isQueuedObject, isCounted } = factsOf(object);
    return (query.queuedObjects ?? !isQueuedObject) && !isCounted;
  });
  const ownLive = live.filter(entry =>
    context.isMine?.(entry, factsOf(entry.object).submitter),
  );
  // An array stands for its tasks, but only they have a place in time.
  const isListed = ({ object }: ListEntry<AppWrapper>) =>
    !factsOf(object).isTask;
  const [all, mine] = [live.filter(isListed), ownLive.filter(isListed)];
  const onlyMine =
    query.whose === 'mine' || (query.whose === 'mineIfAny' && mine.length > 0);
  const entries = onlyMine ? mine : all;
  const now = Date.now();
  const facts = entries.map(({ object }) => factsOf(object));
  const wanted = entries.filter(({ object }) => {
    const { section, stage } = factsOf(object);
    return (
      section === (query.section ?? section) &&
      stage === (query.stage ?? stage) &&
      (!query.attention || needsAttention(factsOf(object), now))
    );
  });
  const grants = { wrappers: context.grant, rollouts: context.rollouts };
  // A viewer looks through all wrappers, so the rows of a cluster share one.
  const viewers = new Map<string, ClusterViewer>();
  const viewerOf = ({ cluster, link }: ListEntry<AppWrapper>) => {
    const viewer =
      viewers.get(cluster) ?? new ClusterViewer(cluster, link, grants);
    viewers.set(cluster, viewer);
    return viewer;
  };
  const page = pageOf(wanted, entry => sortKey(query.sort, entry), query);
  return {
    ...page,
    ...rest,
    items: page.items.map(entry => rowOf(entry, viewerOf(entry))),
    sections: {
      waiting: 0,
      running: 0,
      finished: 0,
      ...tally(facts.map(({ section }) => section)),
    },
    timelines:
      query.section === 'waiting' ? timelinesOf(live, ownLive) : undefined,
    whose: query.whose && {
      shown: onlyMine ? 'mine' : 'all',
      mine: mine.length,
      all: all.length,
    },
    stages: tally(facts.map(({ stage }) => stage)),
  };
}
