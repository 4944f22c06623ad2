import type { RolloutDiff } from '@mcad/client';
import { structuredPatch } from 'diff';
import { stringify } from 'yaml';

const CONTEXT_LINES = 3;

/** The lines of a unified diff of both templates as YAML. In a file of its own, so that it loads late. */
export function unifiedDiff({ from, to }: RolloutDiff): string[] {
  const [before = '', after = ''] = [from, to].map(({ template, overrides }) =>
    stringify(
      { ...template, overrides },
      { lineWidth: 0, aliasDuplicateObjects: false },
    ),
  );
  const { hunks } = structuredPatch('', '', before, after, '', '', {
    context: CONTEXT_LINES,
  });
  if (!hunks.length) return [];
  return [
    `--- ${from.title}`,
    `+++ ${to.title}`,
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ]),
  ];
}
