import {
  describeJobs,
  formatDuration,
  type BusyNodeView,
  type BusyView,
  type EvidenceView,
  type WaveView,
} from '@mcad/core';
import { Ago } from '../layout/Ago';
import { Ahead } from '../layout/Ahead';
import { DataTable, type TableColumn } from '../layout/DataTable';
import styles from '../layout/layout.module.css';
import { usePaged } from '../layout/Pager';
import { Section } from '../layout/Section';
import { Status } from '../layout/Status';
import { asSentence, count } from '../layout/wording';

const WAVE_STATES = {
  passed: <Status tone="good">Passed</Status>,
  current: <Status tone="busy">Current</Status>,
  'to come': <Status tone="neutral">To come</Status>,
};
const VERDICT_TONES = {
  Passing: 'good',
  Waiting: 'waiting',
  Tripped: 'bad',
} as const;

const WAVE_COLUMNS: TableColumn<WaveView>[] = [
  { title: 'Wave', width: 5.5, namesRow: true, cell: row => row.number },
  { title: 'State', width: 8.5, cell: row => WAVE_STATES[row.state] },
  { title: 'Nodes in all', width: 9, cell: row => row.replicas },
  {
    title: 'Ends',
    cell: ({ duration }) =>
      duration === undefined
        ? 'When a person advances it'
        : `After ${formatDuration(duration)} of healthy time`,
  },
];

const VERDICT_COLUMNS: TableColumn<EvidenceView['verdicts'][number]>[] = [
  { title: 'Verdict', width: 12, namesRow: true, cell: row => row.name },
  {
    title: 'State',
    width: 8.5,
    cell: ({ state }) => <Status tone={VERDICT_TONES[state]}>{state}</Status>,
  },
  { title: 'Found', cell: row => asSentence(row.message) },
];

const BUSY_COLUMNS: TableColumn<BusyNodeView>[] = [
  { title: 'Node', namesRow: true, cell: row => row.name },
  { title: 'Jobs', cell: describeJobs },
  {
    title: 'Should be free',
    width: 10,
    cell: ({ until, pods }) => {
      if (until) return <Ahead time={until} />;
      return pods ? 'Unknown' : 'Now';
    },
  },
  {
    title: 'Held since',
    width: 9,
    cell: ({ heldSince }) =>
      heldSince ? <Ago time={heldSince} /> : 'Not held',
  },
];

/** The steps of a canary, and where it stands among them. */
export function Waves({ waves }: { waves: WaveView[] }) {
  return (
    <Section title="Waves">
      <DataTable
        label="Waves"
        columns={WAVE_COLUMNS}
        rows={waves}
        keyOf={row => row.number}
      />
    </Section>
  );
}

/** What the verdicts found. It stays after a roll-back. */
export function Evidence({ evidence }: { evidence: EvidenceView }) {
  return (
    <Section title="Evidence">
      <DataTable
        label="Verdicts"
        columns={VERDICT_COLUMNS}
        rows={evidence.verdicts}
        keyOf={row => row.name}
      />
      {evidence.suspects.map(({ verdict, node, trouble, since }) => (
        <p key={`${verdict}/${node}/${trouble}`} className={styles.small}>
          {node}: {trouble} (<Ago time={since} />)
        </p>
      ))}
    </Section>
  );
}

/** The nodes whose jobs it waits for, and those that it keeps free of new work. */
export function BusyNodes({ busy }: { busy: BusyView }) {
  const { rows, pager } = usePaged(busy.nodes, 10);
  return (
    <Section title="Jobs in the way">
      <p className={styles.small}>
        It waits for {count(busy.count, 'node')}. A held node takes no new work.
        Only the jobs that you may see are named.
      </p>
      <DataTable
        label="Busy and held nodes"
        columns={BUSY_COLUMNS}
        rows={rows}
        keyOf={row => row.name}
      />
      {pager}
    </Section>
  );
}
