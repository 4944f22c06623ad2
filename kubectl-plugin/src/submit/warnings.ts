import type { SourcedManifest, Submission } from '@mcad/client';
import type { LintFinding } from '../lint/LintReport';

const wordsOf = ({ file, line, field, cause, fix }: LintFinding) =>
  [`${file}:${line}`, field, `${cause}. ${fix}`].filter(Boolean).join(': ');

/**
 * A submission's own warnings, and what lint finds that the server will not say. The server tries
 * plain manifests, but the items of a wrapper only for unknown fields.
 */
export async function warningsOf(
  sources: SourcedManifest[],
  { wrapped, warnings }: Submission,
  { namespace, sends }: { namespace?: string; sends: boolean },
): Promise<string[]> {
  const { lintObjects } = await import('../lint/lintFiles');
  // The submission has the warnings of reading, and that about a plain manifest's `suspend`.
  const objects = sources.map(source => ({ ...source, warnings: [] }));
  const isNews = ({ rule, field }: LintFinding) =>
    rule === 'doubtful' ? field !== 'spec.suspend' : !(wrapped && sends);
  const { found } = lintObjects(objects, namespace);
  return [...warnings, ...found.filter(isNews).map(wordsOf)];
}
