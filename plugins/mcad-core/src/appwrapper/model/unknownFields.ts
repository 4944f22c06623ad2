// Which of the fields that a kind does not have would cost an item something.
import { sameJson, type Manifest } from '../../kube';
import {
  childrenAt,
  findPodTemplates,
  formatPath,
  valueAt,
  type Path,
} from './paths';

/**
 * Whether an item means the same without this field: it is null, as Go clients write
 * `creationTimestamp`, or it repeats what every pod template further in says itself.
 */
export function isRedundant(manifest: Manifest, path: Path): boolean {
  const value = valueAt(manifest, path);
  const parent = valueAt(manifest, path.slice(0, -1));
  const templates = findPodTemplates(parent);
  const repeats = (template: Path) =>
    sameJson(valueAt(parent, [...template, 'spec', ...path.slice(-1)]), value);
  return value === null || (templates.length > 0 && templates.every(repeats));
}

const pathsIn = (manifest: Manifest, from: Path = []): Path[] =>
  childrenAt(manifest, from).flatMap(path => [
    path,
    ...pathsIn(manifest, path),
  ]);

/**
 * Of the API server's warnings about an item, those that name a field which the author wrote and
 * would lose. What the author has not written is a label of the controller's.
 */
export function typosIn(warnings: string[], written: Manifest): string[] {
  return pathsIn(written).flatMap(path => {
    const warning = `unknown field ${JSON.stringify(formatPath(path))}`;
    return warnings.includes(warning) && !isRedundant(written, path)
      ? warning
      : [];
  });
}
