import { Alert } from '@backstage/ui';
import { unqueuedNote, type QuotaTreeView } from '@mcad/core';
import type { CSSProperties } from 'react';
import type { TableColumn } from '../layout/DataTable';
import layout from '../layout/layout.module.css';
import { Meter } from '../layout/Meter';
import { TableSection } from '../layout/TableSection';
import { titleOfResource } from '../layout/wording';
import styles from './quota.module.css';
import { QuotaGauge } from './QuotaGauge';

type QuotaTableRow = QuotaTreeView['nodes'][number];

const DEEPEST_INDENT = 6;

function NodeName({ node: { name, parent, depth } }: { node: QuotaTableRow }) {
  const indent = {
    '--depth': Math.min(depth, DEEPEST_INDENT),
  } as CSSProperties;
  return (
    <span className={styles.node} style={indent}>
      {name}
      {parent && <span className={layout.small}>under {parent}</span>}
    </span>
  );
}

const BUDGET: TableColumn<QuotaTableRow> = {
  title: 'Budget',
  cell: ({ budget }) =>
    budget && (
      <>
        {budget.resources.map(use => (
          <Meter
            key={use.resource}
            label={`This ${budget.per.toLowerCase()}`}
            {...use}
          />
        ))}
        <span className={layout.small}>{budget.outlook}</span>
      </>
    ),
};

const FAIR_SHARE: TableColumn<QuotaTableRow> = {
  title: 'Fair share',
  width: 8,
  cell: ({ fairShare }) =>
    fairShare && (
      <span className={styles.node} title={fairShare.sentence}>
        {fairShare.words} used
        <span className={layout.small}>weight {fairShare.weight}</span>
      </span>
    ),
};

const hasFairShares = ({ nodes }: QuotaTreeView) =>
  nodes.some(({ fairShare }) => fairShare);

function columnsOf(tree: QuotaTreeView): TableColumn<QuotaTableRow>[] {
  const { nodes } = tree;
  const resources = (nodes[0]?.resources ?? []).map(({ label }, index) => ({
    title: titleOfResource(label),
    cell: ({ name, resources: uses }: QuotaTableRow) =>
      uses[index] && <QuotaGauge node={name} use={uses[index]} />,
  }));
  return [
    {
      title: 'Name',
      width: 14,
      namesRow: true,
      cell: node => <NodeName node={node} />,
    },
    ...resources,
    ...(hasFairShares(tree) ? [FAIR_SHARE] : []),
    ...(nodes.some(({ budget }) => budget) ? [BUDGET] : []),
    {
      title: 'Limit',
      width: 8,
      cell: ({ hard }) => (hard ? 'Hard' : 'May borrow'),
    },
    { title: 'Admitted', width: 6.5, cell: ({ admitted }) => admitted },
    { title: 'Waiting', width: 6.5, cell: ({ waiting }) => waiting },
  ];
}

/** A quota tree, or the way to one of its leaves: use, borrowing, limits and problems. */
export function QuotaCard(props: { tree: QuotaTreeView; cluster?: string }) {
  const { tree, cluster } = props;
  const note = unqueuedNote(tree);
  return (
    <TableSection
      title={`Quota ${tree.name}`}
      note={cluster ?? false}
      above={tree.problems.map(problem => (
        <Alert key={problem} status="warning" icon title={problem} />
      ))}
      columns={columnsOf(tree)}
      rows={tree.nodes}
      pageSize={20}
    >
      {hasFairShares(tree) && (
        <p className={layout.small}>
          Fair share compares a team's recent use with its siblings', for their
          weights: 1× is an even share. Of those that would borrow, the lowest
          goes first.
        </p>
      )}
      {note && <p className={layout.small}>{note}</p>}
      {tree.partial && (
        <p className={layout.small}>
          Only your leaves and the limits above them are shown. The counts are
          of wrappers that you may see; the use of a shared limit is everyone's.
        </p>
      )}
    </TableSection>
  );
}
