import type { TimelineEntry } from '@mcad/common';
import { Ago } from '../layout/Ago';
import type { TableColumn } from '../layout/DataTable';
import styles from '../layout/layout.module.css';
import { Status } from '../layout/Status';
import { TableSection } from '../layout/TableSection';

const COLUMNS: TableColumn<TimelineEntry>[] = [
  { title: 'When', width: 7, cell: ({ time }) => <Ago time={time} /> },
  {
    title: 'What',
    width: 13,
    namesRow: true,
    cell: ({ reason, warning }) =>
      warning ? <Status tone="bad">{reason}</Status> : reason,
  },
  {
    title: 'Details',
    cell: ({ message = '–', count }) =>
      count > 1 ? `${message} (${count} times)` : message,
  },
  {
    title: 'About',
    width: 16,
    cell: ({ object }) => <span className={styles.quiet}>{object}</span>,
  },
];

/** What has happened to a wrapper, its items and its pods. */
export function Timeline({ entries }: { entries: TimelineEntry[] }) {
  return (
    <TableSection
      title="Timeline"
      note={entries.length > 1 && 'Latest first'}
      columns={COLUMNS}
      rows={[...entries].reverse()}
      ifEmpty="Nothing has happened to it yet."
    />
  );
}
