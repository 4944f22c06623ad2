import type { ReactNode } from 'react';
import { Empty } from '../layout/Empty';
import { Loading } from '../layout/Loaded';
import { ROLLOUT_COLUMNS, WRAPPER_COLUMNS } from './columns';
import { ListFailures } from './ListFailures';
import { ListSection } from './ListSection';
import { LISTS, type Filters } from './useFilters';
import type { WorkListSet } from './useWork';

/** The queue, what runs, the roll-outs and what has finished. */
export function WorkLists(props: {
  work: WorkListSet;
  filters: Filters;
  /** Takes their place when there is no work, and no filter is the cause. */
  ifEmpty: ReactNode;
  /** What to do when the backend refuses a filter. */
  ifInvalid: string;
}) {
  const { work, filters, ifEmpty, ifInvalid } = props;
  const { waiting, running, finished, rollouts } = work;
  const shown = LISTS.map(name => work[name]).filter(list => !list.ruledOut);
  if (shown.some(({ live }) => !live.data && !live.error)) {
    return <Loading what="wrappers and roll-outs" />;
  }
  if (shown.every(({ live }) => live.data?.total === 0 && !live.error)) {
    return filters.isAnySet ? (
      <Empty title="Nothing matches these filters">
        Change them, or choose Clear filters to see everything.
      </Empty>
    ) : (
      <>{ifEmpty}</>
    );
  }

  const wrappers = [waiting.live, running.live, finished.live];
  // An empty queue is news, unless it comes of a filter or of a cluster that queues nothing.
  const isNews = !filters.isAnySet && wrappers.some(({ data }) => data?.total);
  return (
    <>
      <ListFailures {...{ wrappers, ifInvalid }} rollouts={rollouts.live} />
      <ListSection
        title="Queue"
        list={waiting}
        columns={WRAPPER_COLUMNS.waiting}
        ifEmpty={isNews ? 'Nothing is waiting.' : undefined}
      />
      <ListSection
        title="Running"
        list={running}
        columns={WRAPPER_COLUMNS.running}
        ifEmpty={isNews ? 'Nothing is running.' : undefined}
      />
      <ListSection
        title="Roll-outs"
        list={rollouts}
        columns={ROLLOUT_COLUMNS}
      />
      <ListSection
        title="Finished"
        list={finished}
        columns={WRAPPER_COLUMNS.finished}
      />
    </>
  );
}

/** What the backend has to say about any of the lists. */
export function noticesOf(work: WorkListSet) {
  return LISTS.flatMap(name => work[name].live.data?.notices ?? []);
}
