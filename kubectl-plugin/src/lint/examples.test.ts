import { readManifests } from '@mcad/client';
import { readWrapper, totalPods, wrapManifests } from '@mcad/core';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { lintObjects } from './lintFiles';

const EXAMPLES = join(__dirname, '../../../examples');
// The portal's example is an app with a catalog, and holds nothing for a cluster.
const FILES = globSync('*/*.yaml', { cwd: EXAMPLES }).filter(
  file => !file.startsWith('portal'),
);
const QUEUED = ['AppWrapper', 'Job'];

it('has examples of each feature', () => {
  expect(FILES).toEqual(
    expect.arrayContaining(['queue/pretrain.yaml', 'canary/agent.yaml']),
  );
});

it.each(FILES)('reads %s with no problem and no warning', async file => {
  const sourced = await readManifests([join(EXAMPLES, file)], {});
  const wrappers = sourced
    .filter(({ manifest }) => QUEUED.includes(manifest.kind))
    .flatMap(({ manifest }) => wrapManifests([manifest]))
    .map(readWrapper);

  expect(sourced).not.toHaveLength(0);
  expect(lintObjects(sourced).found).toEqual([]);
  for (const { problem, policy, items, podSets } of wrappers) {
    expect(problem).toBeUndefined();
    expect([
      ...policy.warnings,
      ...items.flatMap(i => i.warning ?? []),
    ]).toEqual([]);
    expect(totalPods(podSets)).toBeGreaterThan(0);
  }
});
