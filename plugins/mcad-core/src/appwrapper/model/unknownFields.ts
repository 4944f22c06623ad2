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

/** Keys may hold dots, so only the object can say where the steps of a path end. */
function pathOf(field: string, manifest: Manifest, from: Path = []): Path[] {
  return childrenAt(manifest, from).flatMap(path => {
    const written = formatPath(path);
    if (written === field) return [path];
    return field.startsWith(written) ? pathOf(field, manifest, path) : [];
  });
}

function unquoted(text: string): string | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Judges a refusal by strict field validation: the `unknown field "…"` of each field that the
 * author wrote and would lose. Undefined for any other refusal.
 */
export function typosIn(
  refusal: string,
  written: Manifest,
): string[] | undefined {
  if (!refusal.includes('strict decoding error: ')) return undefined;
  const named = [...refusal.matchAll(/unknown field ("(?:[^"\\]|\\.)*")/g)];
  return named
    .filter(([, quoted = '']) => {
      const field = unquoted(quoted);
      // What the author has not written is a label of the controller's.
      return (
        field === undefined ||
        pathOf(field, written).some(path => !isRedundant(written, path))
      );
    })
    .map(([words]) => words);
}
