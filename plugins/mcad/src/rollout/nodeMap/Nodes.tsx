import { SearchField } from '@backstage/ui';
import type { NodeMapGroup } from '@mcad/common';
import type { RevisionView } from '@mcad/core';
import { useMemo, useState } from 'react';
import { Choice } from '../../layout/Choice';
import { DataTable, type TableColumn } from '../../layout/DataTable';
import layout from '../../layout/layout.module.css';
import { usePaged } from '../../layout/Pager';
import { Section } from '../../layout/Section';
import { outOf } from '../../layout/wording';
import {
  byName,
  describeNode,
  sortIntoKinds,
  type MapNode,
  type NodeKind,
} from './kinds';
import { SampleMark } from './Marks';
import { NodeMap } from './NodeMap';
import styles from './nodeMap.module.css';

const VIEWS = [
  { id: 'revision', label: 'Map by revision' },
  { id: 'name', label: 'Map by name' },
  { id: 'table', label: 'Table' },
];

const COLUMNS: TableColumn<MapNode>[] = [
  { title: 'Node', namesRow: true, cell: node => node.name },
  {
    title: 'Agent',
    cell: node => (
      <span className={layout.row}>
        <SampleMark kind={node.kind} />
        {describeNode(node)}
      </span>
    ),
  },
];

function NodeTable({ nodes }: { nodes: MapNode[] }) {
  const { rows, pager } = usePaged(nodes, 20);
  return (
    <>
      <DataTable
        label="Nodes"
        columns={COLUMNS}
        rows={rows}
        keyOf={node => node.name}
      />
      {pager}
    </>
  );
}

function Legend(props: {
  kinds: NodeKind[];
  only?: NodeKind;
  onChange(id: string | undefined): void;
}) {
  const { kinds, only, onChange } = props;
  return (
    <div role="group" aria-label="Show only" className={styles.legend}>
      {kinds.map(kind => (
        <button
          key={kind.id}
          type="button"
          className={styles.entry}
          aria-pressed={kind === only}
          onClick={() => onChange(kind === only ? undefined : kind.id)}
        >
          <SampleMark kind={kind} />
          {kind.title} <strong>{kind.count.toLocaleString('en')}</strong>
        </button>
      ))}
    </div>
  );
}

/** Each node's revision and health, with a legend that filters, a search, and a table. */
export function Nodes(props: {
  groups: NodeMapGroup[];
  history: RevisionView[];
}) {
  const { groups, history } = props;
  const [view, setView] = useState('revision');
  const [search, setSearch] = useState('');
  const [onlyId, setOnlyId] = useState<string>();
  const { kinds, nodes } = useMemo(
    () => sortIntoKinds(groups, history),
    [groups, history],
  );
  const only = kinds.find(({ id }) => id === onlyId);
  const shown = useMemo(() => {
    const part = search.trim().toLowerCase();
    const matching = nodes.filter(
      ({ name, kind }) => name.includes(part) && (!only || kind === only),
    );
    return view === 'name' ? matching.sort(byName) : matching;
  }, [nodes, only, search, view]);

  if (nodes.length === 0) {
    return (
      <Section title="Nodes">
        <p className={layout.quiet}>
          No node is meant to run this agent. If one should, check the
          template's node selector, affinity and tolerations.
        </p>
      </Section>
    );
  }
  const total = nodes.length.toLocaleString('en');
  const View = view === 'table' ? NodeTable : NodeMap;
  return (
    <Section
      title="Nodes"
      note={
        <span role="status">
          {shown.length < nodes.length
            ? outOf(shown.length, nodes.length)
            : total}
        </span>
      }
      controls={
        <div className={layout.row}>
          <SearchField
            aria-label="Find a node"
            placeholder="Find a node"
            style={{ flex: 'none', width: '14rem' }}
            value={search}
            onChange={setSearch}
          />
          <Choice
            label="View"
            value={view}
            options={VIEWS}
            onChange={setView}
          />
        </div>
      }
    >
      <Legend {...{ kinds, only }} onChange={setOnlyId} />
      {shown.length > 0 ? (
        <View nodes={shown} />
      ) : (
        <p className={layout.quiet}>
          No node matches. Change the search, or press the chosen entry of the
          legend again.
        </p>
      )}
    </Section>
  );
}
