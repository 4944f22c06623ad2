// From the objects of a simulation's files to a scenario, or to the first mistake in them.
import type { z } from 'zod';
import {
  formatPath,
  isRecord,
  readForest,
  readPriorityCaps,
  simulatedJobs,
  simulatedNodes,
  valueAt,
  type JobEntry,
  type KubeObject,
  type Node,
  type Path,
  type QuotaSubtree,
  type Scenario,
} from '@mcad/core';
import { closest, suggest } from '../cli/suggestions';
import {
  FIELD_NAMES,
  namespaceSchema,
  nodeSchema,
  SIMULATION_LIMITS,
  simulatedClusterSchema,
  subtreeSchema,
  workloadSchema,
} from './formats';

type Document = Record<string, unknown> & { kind: string };

/** A mistake in a simulation's files. Without an `index`, something is missing from all of them. */
export class InvalidScenario extends Error {
  readonly name = 'InvalidScenario';

  constructor(
    message: string,
    readonly fix: string,
    readonly at?: { index: number; path: Path },
  ) {
    super(message);
  }
}

const TYPE_WORDS: Record<string, string> = {
  array: 'a list, with "- " before each entry',
  object: 'a map of fields',
  record: 'a map of names to values',
  string: 'text, in quotes if it looks like a number or a boolean',
  number: 'a number',
};

function fixFor(issue: z.core.$ZodIssue): string {
  if (issue.code === 'custom') return `Write ${issue.params?.what}.`;
  if (issue.code === 'invalid_value')
    return `Write ${issue.values.join(' or ')}.`;
  return issue.code === 'invalid_type'
    ? `Write ${TYPE_WORDS[issue.expected] ?? issue.expected}.`
    : issue.message;
}

function parse<T>(schema: z.ZodType<T>, document: Document, index: number): T {
  const result = schema.safeParse(document);
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt field is the cause of the one that is missing.
  const issue = (issues.find(({ code }) => code === 'unrecognized_keys') ??
    issues[0]) as z.core.$ZodIssue;
  const path = issue.path as (string | number)[];
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const within =
      path.findLast(step => typeof step === 'string') ?? document.kind;
    throw new InvalidScenario(
      `${formatPath([...path, key])} is not a known field`,
      suggest(key, FIELD_NAMES[within] ?? []),
      { index, path: [...path, key] },
    );
  }
  const value = JSON.stringify(valueAt(document, path) ?? undefined);
  throw new InvalidScenario(
    `${formatPath(path)} is ${value?.slice(0, 40) ?? 'missing'}`,
    fixFor(issue),
    { index, path },
  );
}

const total = (entries: { count?: number }[]) =>
  entries.reduce((sum, { count = 1 }) => sum + count, 0);

class ScenarioReader {
  private readonly nodes = new Map<string, Node>();
  private readonly jobs: { entry: JobEntry; index: number; path: Path }[] = [];
  private readonly namespaces: KubeObject[] = [];
  private readonly subtrees = new Map<QuotaSubtree, number>();

  read(document: Document, index: number): void {
    const readers: Record<string, () => void> = {
      SimulatedWorkload: () => this.readWorkload(document, index),
      SimulatedCluster: () => this.readCluster(document, index),
      Node: () => {
        parse(nodeSchema, document, index);
        this.addNodes([document as unknown as Node], index, []);
      },
      QuotaSubtree: () => this.readSubtree(document, index),
      Namespace: () =>
        this.namespaces.push(
          parse(namespaceSchema, document, index) as KubeObject,
        ),
    };
    if (Object.hasOwn(readers, document.kind))
      return readers[document.kind]?.();
    throw new InvalidScenario(
      `a simulation does not read the kind ${document.kind}`,
      suggest(document.kind, Object.keys(readers)),
      { index, path: ['kind'] },
    );
  }

  scenario(): Scenario {
    const nodes = [...this.nodes.values()];
    if (this.jobs.length === 0)
      throw new InvalidScenario(
        'there is no job',
        'Give a SimulatedWorkload with at least one entry under jobs.',
      );
    if (nodes.length === 0)
      throw new InvalidScenario(
        'there is no node',
        'Give a SimulatedCluster too, or the output of kubectl get nodes -o yaml.',
      );
    this.checkResources(nodes);
    const jobs = simulatedJobs(this.jobs.map(({ entry }) => entry));
    return {
      nodes,
      jobs,
      forest: this.forest(),
      caps: readPriorityCaps(this.namespaces),
    };
  }

  private readWorkload(document: Document, index: number): void {
    for (const [n, entry] of parse(
      workloadSchema,
      document,
      index,
    ).jobs.entries())
      this.jobs.push({ entry, index, path: ['jobs', n] });
    const jobs = total(this.jobs.map(({ entry }) => entry));
    checkLimit(jobs, 'jobs', index);
  }

  private readCluster(document: Document, index: number): void {
    const { nodes } = parse(simulatedClusterSchema, document, index);
    checkLimit(this.nodes.size + total(nodes), 'nodes', index);
    for (const [n, entry] of nodes.entries())
      this.addNodes(simulatedNodes([entry]), index, ['nodes', n]);
  }

  private addNodes(nodes: Node[], index: number, path: Path): void {
    for (const node of nodes) {
      const { name } = node.metadata;
      if (this.nodes.has(name))
        throw new InvalidScenario(
          `there are two nodes named ${name}`,
          'Give each a name of its own.',
          { index, path },
        );
      this.nodes.set(name, node);
    }
  }

  private readSubtree(document: Document, index: number): void {
    const { spec } = parse(subtreeSchema, document, index);
    const written = isRecord(document.metadata) ? document.metadata : {};
    const metadata = {
      name: '',
      namespace: 'kube-system',
      uid: `${index}`,
      resourceVersion: '',
      creationTimestamp: '',
      ...written,
    };
    this.subtrees.set({ metadata, spec }, index);
  }

  private forest(): Scenario['forest'] {
    const subtrees = [...this.subtrees.keys()];
    const forest = readForest(
      subtrees,
      subtrees.map(({ metadata }) => metadata.namespace ?? ''),
    );
    const [problem] = forest.problems;
    if (!problem) return forest;
    throw new InvalidScenario(
      `the quota tree is broken: ${problem.message}`,
      'kubectl mcad lint says more.',
      { index: this.subtrees.get(problem.source) ?? 0, path: [] },
    );
  }

  /** A resource that no node has is a slip, and would leave the job waiting. */
  private checkResources(nodes: Node[]): void {
    const known = new Set(
      nodes.flatMap(({ status }) => Object.keys(status?.allocatable ?? {})),
    );
    for (const { entry, index, path } of this.jobs) {
      const resource = Object.keys(entry.requests).find(
        each => !known.has(each),
      );
      if (resource === undefined) continue;
      const meant = closest(resource, known);
      throw new InvalidScenario(
        `no node has the resource ${resource}`,
        meant
          ? `Did you mean "${meant}"?`
          : `The nodes have: ${[...known].join(', ')}.`,
        { index, path: [...path, 'requests', resource] },
      );
    }
  }
}

function checkLimit(amount: number, what: 'jobs' | 'nodes', index: number) {
  if (amount <= SIMULATION_LIMITS[what]) return;
  throw new InvalidScenario(
    `there are ${amount} ${what}, and the limit is ${SIMULATION_LIMITS[what]}`,
    'Simulate a part of them.',
    { index, path: [what] },
  );
}

/**
 * Reads `SimulatedWorkload`, `SimulatedCluster`, `Node`, `QuotaSubtree` and `Namespace` objects, in any order.
 *
 * @throws {@link InvalidScenario} for the first mistake.
 */
export function readScenario(
  documents: readonly (Record<string, unknown> & { kind: string })[],
): Scenario {
  const reader = new ScenarioReader();
  documents.forEach((document, index) => reader.read(document, index));
  return reader.scenario();
}
