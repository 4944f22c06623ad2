import type { SourcedManifest, Submission } from '@mcad/client';
import type { LintFinding } from '../lint/LintReport';

const wordsOf = ({ file, line, field, cause, fix }: LintFinding) =>
  [`${file}:${line}`, field, `${cause}. ${fix}`].filter(Boolean).join(': ');

const isCustom = (apiVersion: string) =>
  apiVersion.includes('.') && !apiVersion.includes('.k8s.io/');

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
  // A CRD may let any field pass, and a hub need not have the CRD at all.
  const isOfOperator = ({ object }: LintFinding) =>
    sources.some(
      ({ manifest: { apiVersion, kind } }) =>
        object?.startsWith(`${kind}/`) && isCustom(apiVersion),
    );
  const isNews = (finding: LintFinding) => {
    if (finding.rule === 'doubtful') return finding.field !== 'spec.suspend';
    return (
      !(wrapped && sends) ||
      (finding.rule === 'unknown-field' && isOfOperator(finding))
    );
  };
  const { found } = lintObjects(objects, namespace);
  return [...warnings, ...found.filter(isNews).map(wordsOf)];
}
