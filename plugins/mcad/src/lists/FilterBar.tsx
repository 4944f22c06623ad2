import { Button, Flex, SearchField } from '@backstage/ui';
import { ROLLOUT_STATE_NAMES } from '@mcad/common';
import { useEffect, useRef, useState } from 'react';
import { Choice } from '../layout/Choice';
import type { Filters } from './useFilters';
import { WRAPPER_STAGES, type WorkListSet } from './useWork';

/** No name of a cluster, namespace or group is this. */
const ALL = '*';
const TYPING_PAUSE_MS = 200;

function Search({ filters }: { filters: Filters }) {
  const inUrl = filters.values.search ?? '';
  // Set only while the field is ahead of the URL.
  const [typed, setTyped] = useState<string>();
  const latest = useRef(filters);
  useEffect(() => {
    latest.current = filters;
  });
  useEffect(() => {
    if (typed === undefined) return undefined;
    if (typed === inUrl) {
      setTyped(undefined);
      return undefined;
    }
    const send = () => latest.current.set({ search: typed });
    const timer = setTimeout(send, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, inUrl]);
  return (
    <SearchField
      aria-label="Search"
      placeholder="Search by name or namespace"
      maxLength={253}
      style={{ flex: '1 1 16rem' }}
      value={typed ?? inUrl}
      onChange={setTyped}
    />
  );
}

/** The search field and the drop-down filters. */
export function FilterBar(props: { filters: Filters; work: WorkListSet }) {
  const { filters, work } = props;
  const facet = (name: 'clusters' | 'namespaces' | 'owners') =>
    [work.waiting, work.rollouts]
      .flatMap(({ live }) => live.data?.facets[name] ?? [])
      .sort();
  const choice = (
    name: keyof Filters['values'],
    label: string,
    values: readonly string[],
  ) => {
    if (!filters.names.includes(name)) return null;
    const value = filters.values[name] ?? ALL;
    const options = [...new Set([ALL, ...values, value])].map(id => ({
      id,
      label: id === ALL ? `All ${name}s` : id.replace(/^group:default\//, ''),
    }));
    return (
      <Choice
        {...{ label, value, options }}
        onChange={id => filters.set({ [name]: id === ALL ? undefined : id })}
      />
    );
  };
  return (
    <Flex role="search" align="center" gap="2" style={{ flexWrap: 'wrap' }}>
      <Search filters={filters} />
      {choice('cluster', 'Cluster', facet('clusters'))}
      {choice('namespace', 'Namespace', facet('namespaces'))}
      {choice('owner', 'Owner', facet('owners'))}
      {choice('state', 'State', [...WRAPPER_STAGES, ...ROLLOUT_STATE_NAMES])}
      {filters.isAnySet && (
        <Button variant="tertiary" onPress={filters.clear}>
          Clear filters
        </Button>
      )}
    </Flex>
  );
}
