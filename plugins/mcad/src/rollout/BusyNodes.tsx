import {
  describeJobs,
  describeJobsEnd,
  describeTurn,
  type BusyNodeView,
  type BusyView,
} from '@mcad/core';
import { Ago } from '../layout/Ago';
import { DataTable, type TableColumn } from '../layout/DataTable';
import styles from '../layout/layout.module.css';
import { usePaged } from '../layout/Pager';
import { Section } from '../layout/Section';
import { count } from '../layout/wording';
import { useNow } from '../live/useNow';

/** The nodes whose jobs it waits for, those that it keeps free of new work, and what will happen on each. */
export function BusyNodes({
  busy,
  unattended,
}: {
  busy: BusyView;
  unattended?: boolean;
}) {
  const { rows, pager } = usePaged(busy.nodes, 10);
  const now = useNow();
  const unlisted = busy.count - busy.nodes.filter(({ pods }) => pods).length;
  const columns: TableColumn<BusyNodeView>[] = [
    { title: 'Node', namesRow: true, cell: row => row.name },
    { title: 'Jobs', cell: describeJobs },
    {
      title: 'Jobs end',
      width: 8,
      cell: row => (
        <time dateTime={row.until}>{describeJobsEnd(row, now)}</time>
      ),
    },
    {
      title: 'What happens',
      width: 24,
      cell: row =>
        unattended
          ? 'nothing until the controller is back'
          : describeTurn(row, busy, now),
    },
    {
      title: 'Held since',
      width: 8,
      cell: ({ heldSince }) =>
        heldSince ? <Ago time={heldSince} /> : 'Not held',
    },
  ];
  return (
    <Section title="Jobs in the way">
      <p className={styles.small}>
        It waits for {count(busy.count, 'node')}
        {unlisted > 0 && `, the last ${unlisted} of which are not listed`}. A
        held node takes no new work. Only the jobs that you may see are named.
      </p>
      <DataTable
        label="Busy and held nodes"
        columns={columns}
        rows={rows}
        keyOf={row => row.name}
      />
      {pager}
    </Section>
  );
}
