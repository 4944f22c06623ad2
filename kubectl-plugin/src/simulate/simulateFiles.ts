import {
  ManifestError,
  readManifests,
  type ReadManifestsOptions,
  type SourcedManifest,
} from '@mcad/client';
import {
  figuresOf,
  replay,
  type ReplayFigures,
  type Scenario,
} from '@mcad/core';
import { InvalidScenario, readScenario } from './readScenario';
import type { Contender } from './settings';

/** One workload on one cluster, under each of some settings. */
export interface SimulationReport {
  nodes: number;
  jobs: number;
  items: ({ settings: string } & ReplayFigures)[];
}

function scenarioIn(sources: SourcedManifest[]): Scenario {
  try {
    return readScenario(sources.map(({ manifest }) => manifest));
  } catch (error) {
    if (!(error instanceof InvalidScenario)) throw error;
    const { at, message: cause, fix } = error;
    const source = at && sources[at.index];
    const files = [...new Set(sources.map(({ file }) => file))].join(', ');
    throw new ManifestError(source?.file ?? files, {
      line: source?.lineOf(at?.path ?? []),
      cause,
      fix,
    });
  }
}

/** @throws ManifestError for the first mistake in the files. */
export async function simulateFiles(
  files: string[],
  contenders: Contender[],
  { warn, ...options }: ReadManifestsOptions & { warn(message: string): void },
): Promise<SimulationReport> {
  const sources = await readManifests(files, options);
  for (const { file, warnings } of sources) {
    for (const { line, cause } of warnings) warn(`${file}:${line}: ${cause}`);
  }
  const scenario = scenarioIn(sources);
  return {
    nodes: scenario.nodes.length,
    jobs: scenario.jobs.length,
    items: contenders.map(({ name, settings }) => ({
      settings: name,
      ...figuresOf(replay(scenario, settings), scenario.nodes),
    })),
  };
}
