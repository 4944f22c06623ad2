// Gauges of what the latest cycle found. Only the leader makes cycles, so only it has them.
import {
  sumOf,
  ONE,
  splitFlavor,
  type BudgetUses,
  type fairSharesOf,
  type Queue,
  type QueueDecisions,
  type QueueSummary,
  type QuotaForest,
} from '@mcad/core';
import { Gauge, type Registry } from 'prom-client';

export interface ForestUse {
  forest: QuotaForest;
  budgets?: BudgetUses;
  useOf: ReturnType<Queue['quotaUse']>;
}

export interface CycleResults {
  countByReason(): Map<string, number>;
  quotaUse(): ForestUse | undefined;
  fairShares(): ReturnType<typeof fairSharesOf>;
  reservations(): QueueDecisions['reservations'];
  bookings(): QueueSummary['bookings'];
  flavors(): QueueSummary['flavors'];
}

export type Sample = [labels: Record<string, string>, value: number];

export type Gauges<Source> = Record<
  string,
  { help: string; labelNames: string[]; read(source: Source): Sample[] }
>;

/** Those of flavors are metrics of their own, or a sum over a resource would count them twice. */
function quotaSamples(
  cycles: CycleResults,
  of: 'quota' | 'used',
  ofFlavors = false,
): Sample[] {
  const use = cycles.quotaUse();
  const nodes =
    use?.forest.trees.flatMap(tree => [...tree.nodes.values()]) ?? [];
  return nodes.flatMap(node => {
    const amounts = of === 'quota' ? node.quota : use?.useOf(node);
    return node.tree.resources.flatMap((name): Sample[] => {
      const { resource, flavor } = splitFlavor(name);
      if (!!flavor !== ofFlavors) return [];
      const labels = { tree: node.tree.name, node: node.name, resource };
      const value = Number(amounts?.get(name) ?? 0n) / Number(ONE);
      return [[flavor ? { ...labels, flavor } : labels, value]];
    });
  });
}

function budgetSamples(cycles: CycleResults, of: 'hours' | 'used'): Sample[] {
  const { forest, budgets } = cycles.quotaUse() ?? {};
  const nodes = forest?.trees.flatMap(tree => [...tree.nodes.values()]) ?? [];
  return nodes.flatMap(({ key, name: node, tree }) =>
    Object.entries(budgets?.get(key)?.[of] ?? {}).map(
      ([resource, hours]): Sample => [
        { tree: tree.name, node, resource },
        hours,
      ],
    ),
  );
}

const GAUGES: Gauges<CycleResults> = {
  mcad_quota_limit: {
    help: 'What a node of a quota tree is owed, in cores, bytes or devices',
    labelNames: ['tree', 'node', 'resource'],
    read: cycles => quotaSamples(cycles, 'quota'),
  },
  mcad_quota_used: {
    help: 'What is charged to a node of a quota tree, in cores, bytes or devices',
    labelNames: ['tree', 'node', 'resource'],
    read: cycles => quotaSamples(cycles, 'used'),
  },
  mcad_quota_flavor_limit: {
    help: 'What a node of a quota tree is owed of one flavor, in cores, bytes or devices',
    labelNames: ['tree', 'node', 'resource', 'flavor'],
    read: cycles => quotaSamples(cycles, 'quota', true),
  },
  mcad_quota_flavor_used: {
    help: 'What is charged to a node of a quota tree of one flavor, in cores, bytes or devices',
    labelNames: ['tree', 'node', 'resource', 'flavor'],
    read: cycles => quotaSamples(cycles, 'used', true),
  },
  mcad_budget_limit_hours: {
    help: 'The hours that a node of a quota tree may use in a week or a month, of cores, GiB or devices',
    labelNames: ['tree', 'node', 'resource'],
    read: cycles => budgetSamples(cycles, 'hours'),
  },
  mcad_budget_used_hours: {
    help: 'The hours of its budget that a node of a quota tree has used since the last renewal',
    labelNames: ['tree', 'node', 'resource'],
    read: cycles => budgetSamples(cycles, 'used'),
  },
  mcad_quota_weight: {
    help: 'The weight of a node of a quota tree, for fair share',
    labelNames: ['tree', 'node'],
    read: cycles =>
      cycles
        .fairShares()
        .map(({ tree, node, weight }) => [{ tree, node }, weight]),
  },
  mcad_quota_fair_share_ratio: {
    help: "A quota node's recent use, over the part of its siblings' and its own that its weight gives it",
    labelNames: ['tree', 'node'],
    read: cycles =>
      cycles
        .fairShares()
        .map(({ tree, node, ratio }) => [{ tree, node }, ratio]),
  },
  mcad_quota_problems: {
    help: 'How many things are wrong with a quota tree',
    labelNames: ['tree'],
    read: cycles =>
      (cycles.quotaUse()?.forest.trees ?? []).map(({ name, problems }) => [
        { tree: name },
        problems.length,
      ]),
  },
  mcad_reserved_nodes: {
    help: 'Nodes that are reserved, wholly or in part, for a waiting job',
    labelNames: [],
    read: cycles => [
      [{}, cycles.reservations().flatMap(({ nodes }) => nodes).length],
    ],
  },
  mcad_reserved_idle: {
    help: 'Reserved capacity that is free now, in cores, bytes or devices',
    labelNames: ['resource'],
    read: cycles =>
      [...sumOf(...cycles.reservations().map(({ idle }) => idle))].map(
        ([resource, amount]) => [{ resource }, Number(amount) / Number(ONE)],
      ),
  },
  mcad_queue_waiting: {
    help: 'Queued wrappers, by why they wait',
    labelNames: ['reason'],
    read: cycles =>
      [...cycles.countByReason()].map(([reason, count]) => [{ reason }, count]),
  },
};

/** They have no samples while there is no source. */
export function addGauges<Source>(
  registry: Registry,
  gauges: Gauges<Source>,
  source: () => Source | undefined,
): void {
  for (const [name, { read, ...described }] of Object.entries(gauges)) {
    const gauge = new Gauge({
      name,
      ...described,
      registers: [],
      collect() {
        const current = source();
        this.reset();
        for (const [labels, value] of current ? read(current) : []) {
          this.set(labels, value);
        }
      },
    });
    registry.registerMetric(gauge);
  }
}

export function addCycleGauges(
  registry: Registry,
  source: () => CycleResults | undefined,
): void {
  addGauges(registry, GAUGES, source);
}
