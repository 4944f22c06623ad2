import { isRecord, trimmed } from '../../kube';

/** The way from a manifest to one of its fields. */
export type Path = readonly (string | number)[];

/** Thrown for an item that can never be created as it is. */
export class InvalidItem extends Error {}

export function formatPath(path: readonly PropertyKey[]): string {
  return path
    .map(step => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
    .join('')
    .replace(/^\./, '');
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, step) =>
      typeof value === 'object' && value !== null
        ? (value as Record<string | number, unknown>)[step]
        : undefined,
    root,
  );
}

/** The count at a path, or `fallback` when there is none. */
export function countAt(root: unknown, path: Path, fallback = 1): number {
  const count = valueAt(root, path) ?? fallback;
  if (typeof count === 'number' && Number.isInteger(count) && count >= 0) {
    return count;
  }
  throw new InvalidItem(
    `${formatPath(path)} must be a whole number, 0 or more`,
  );
}

/** The paths to the entries of the list, or the values of the map, at a path. */
export function childrenAt(root: unknown, path: Path): Path[] {
  const value = valueAt(root, path);
  if (Array.isArray(value)) return value.map((_, index) => [...path, index]);
  const keys = isRecord(value) ? Object.keys(value).sort() : [];
  return keys.map(key => [...path, key]);
}

export const isPodTemplate = ({ spec }: { spec?: unknown }) =>
  isRecord(spec) && Array.isArray(spec.containers);

function collectTemplates(
  value: unknown,
  path: (string | number)[],
  found: Path[],
) {
  if (typeof value !== 'object' || value === null) return;
  const fields = value as Record<string | number, unknown>;
  // The search goes on below a template: a stray `containers` must not hide the real ones.
  if (isPodTemplate(fields)) found.push(trimmed(path));
  const steps = Array.isArray(value) ? value.keys() : Object.keys(value).sort();
  for (const step of steps) {
    if (step === 'containers') continue;
    path.push(step);
    collectTemplates(fields[step], path, found);
    path.pop();
  }
}

/** The paths to everything in a manifest that has `spec.containers`. */
export function findPodTemplates(manifest: unknown): Path[] {
  const found: Path[] = [];
  collectTemplates(manifest, [], found);
  return trimmed(found);
}
