import { clusterReadPermission } from '@mcad/common';
import { statusOf } from '../api/McadError';
import { Empty } from '../layout/Empty';
import layout from '../layout/layout.module.css';
import { Loaded } from '../layout/Loaded';
import { Notices } from '../layout/Notices';
import { PageBody } from '../layout/PageBody';
import { FilterBar } from '../lists/FilterBar';
import { useFilters } from '../lists/useFilters';
import { useWork } from '../lists/useWork';
import { noticesOf, WorkLists } from '../lists/WorkLists';
import { useLive } from '../live/useLive';
import { MembersCard } from '../members/MembersCard';
import { QuotaCard } from '../quota/QuotaCard';
import { ClusterCard } from './ClusterCard';
import { QueueTimelineCard } from './QueueTimelineCard';

const CLUSTERS = { what: 'clusters', permission: clusterReadPermission.name };

/** Capacity and use for each cluster, the queue, what runs, and the roll-outs. */
export function OverviewPage() {
  const filters = useFilters();
  const work = useWork(filters.values);
  const clusters = useLive('clusters', null, api => api.clusters());
  const { cluster: only } = filters.values;
  const cards = (clusters.data?.clusters ?? []).filter(
    ({ name }) => !only || name === only,
  );
  // A cluster's card says what is wrong with it, and the lists would repeat that.
  const notices = [
    ...(clusters.data?.notices ?? []),
    ...noticesOf(work).filter(n => !cards.some(c => c.name === n.cluster)),
  ];
  const { error } = clusters;
  const listsSaySo =
    error &&
    statusOf(error) !== 403 &&
    error.message === work.waiting.live.error?.message;

  return (
    <PageBody>
      <FilterBar {...{ filters, work }} />

      <Notices notices={notices} />
      {(clusters.data || !listsSaySo) && (
        <Loaded
          live={listsSaySo ? { ...clusters, error: undefined } : clusters}
          subject={CLUSTERS}
        >
          {() =>
            cards.length > 0 && (
              <div className={layout.columns}>
                {cards.map(cluster => (
                  <ClusterCard key={cluster.name} cluster={cluster} />
                ))}
              </div>
            )
          }
        </Loaded>
      )}
      {cards.map(
        ({ name, members }) =>
          members && (
            <MembersCard
              key={name}
              cluster={name}
              members={members}
              refresh={clusters.refresh}
            />
          ),
      )}
      {cards.flatMap(({ name, quotas = [] }) =>
        quotas.map(tree => (
          <QuotaCard key={`${name}/${tree.name}`} cluster={name} tree={tree} />
        )),
      )}
      {work.waiting.live.data?.timelines?.map(({ cluster, ...timeline }) => (
        <QueueTimelineCard key={cluster} {...{ cluster, timeline }} />
      ))}
      <WorkLists
        {...{ work, filters }}
        ifInvalid="Choose Clear filters to start again."
        ifEmpty={
          <Empty title="No wrappers or roll-outs to show">
            Submit an AppWrapper or an ExtendedDaemonSet with kubectl apply, and
            it appears here. If you expected some, ask whoever runs this portal
            which namespaces you may read.
          </Empty>
        }
      />
    </PageBody>
  );
}
