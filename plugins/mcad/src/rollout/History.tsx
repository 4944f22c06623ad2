import type { RevisionView } from '@mcad/core';
import { Ago } from '../layout/Ago';
import { DataTable, type TableColumn } from '../layout/DataTable';
import styles from '../layout/layout.module.css';
import { usePaged } from '../layout/Pager';
import { Section } from '../layout/Section';
import { Status, type Tone } from '../layout/Status';
import { asSentence, outOf } from '../layout/wording';

const ROLES: Record<RevisionView['role'], { tone: Tone; word: string }> = {
  active: { tone: 'good', word: 'Active' },
  canary: { tone: 'busy', word: 'Canary' },
  failed: { tone: 'bad', word: 'Failed' },
  undone: { tone: 'neutral', word: 'Undone' },
  superseded: { tone: 'neutral', word: 'Superseded' },
  abandoned: { tone: 'neutral', word: 'Abandoned' },
};

const COLUMNS: TableColumn<RevisionView>[] = [
  { title: 'Revision', width: 5.5, namesRow: true, cell: row => row.number },
  {
    title: 'Role',
    width: 8.5,
    cell: ({ role }) => (
      <Status tone={ROLES[role].tone}>{ROLES[role].word}</Status>
    ),
  },
  {
    title: 'Images',
    cell: ({ images, replicaSet }) => (
      <>
        {images?.join(', ')}
        <span className={styles.small}>{replicaSet}</span>
      </>
    ),
  },
  {
    title: 'Change',
    cell: ({ changeCause, failure }) => (
      <>
        {changeCause ?? (failure ? '' : '–')}
        {failure && (
          <span className={styles.small}>{asSentence(failure.message)}</span>
        )}
      </>
    ),
  },
  {
    title: 'Pods ready',
    width: 8,
    cell: ({ pods }) => (pods?.current ? outOf(pods.ready, pods.current) : '–'),
  },
  { title: 'Started', width: 7, cell: row => <Ago time={row.startedAt} /> },
];

/** A roll-out's revisions, latest first. */
export function History({ history }: { history: RevisionView[] }) {
  const { rows, pager } = usePaged([...history].reverse(), 10);
  return (
    <Section title="History">
      {history.length > 0 ? (
        <DataTable
          label="History"
          columns={COLUMNS}
          rows={rows}
          keyOf={row => row.number}
        />
      ) : (
        <p className={styles.quiet}>
          The controller has made no revision yet. If this lasts, check that it
          is running.
        </p>
      )}
      {pager}
    </Section>
  );
}
