// Through `podSetInfos`, an outside queue says where a v1beta2 wrapper's pods go.
import { isRecord, type Manifest } from '../../kube';
import type { WrapperComponent } from '../api';
import { formatPath, valueAt, type Path } from './paths';

type PodSetInfo = NonNullable<WrapperComponent['podSetInfos']>[number];
type JsonFields = Record<string, unknown>;

const fieldsOf = (value: unknown): JsonFields => (isRecord(value) ? value : {});
const listOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : [];

/** Returns the keys that already have another value. */
function mergeMap(
  parent: JsonFields,
  field: string,
  added: Record<string, string> = {},
): string[] {
  if (Object.keys(added).length === 0) return [];
  const own = fieldsOf(parent[field]);
  parent[field] = { ...added, ...own };
  return Object.entries(added)
    .filter(([key, value]) => Object.hasOwn(own, key) && own[key] !== value)
    .map(
      ([key, value]) =>
        `${field} has ${key}=${own[key]}, and podSetInfos asks for ${value}`,
    );
}

function mergeInfo(template: JsonFields, info: PodSetInfo): string[] {
  const [metadata, spec] = [
    fieldsOf(template.metadata),
    fieldsOf(template.spec),
  ];
  template.metadata = metadata;
  if (info.tolerations?.length) {
    spec.tolerations = [...listOf(spec.tolerations), ...info.tolerations];
  }
  for (const gate of info.schedulingGates ?? []) {
    const gates = listOf(spec.schedulingGates);
    const isThere = gates.some(each => fieldsOf(each).name === gate.name);
    if (!isThere) spec.schedulingGates = [...gates, gate];
  }
  return [
    ...mergeMap(metadata, 'labels', info.labels),
    ...mergeMap(metadata, 'annotations', info.annotations),
    ...mergeMap(spec, 'nodeSelector', info.nodeSelector),
  ];
}

/** A manifest with each info merged into the template at the same position of `paths`. */
export function withPodSetInfos(
  written: Manifest,
  paths: Path[],
  infos: PodSetInfo[] = [],
): { manifest: Manifest; conflict?: string } {
  if (infos.length === 0) return { manifest: written };
  const manifest: Manifest = JSON.parse(JSON.stringify(written));
  const [conflict] = paths.flatMap((path, index) =>
    mergeInfo(fieldsOf(valueAt(manifest, path)), infos[index] ?? {}).map(
      clash => `at ${formatPath(['template', ...path])}, ${clash}`,
    ),
  );
  return { manifest, conflict };
}
