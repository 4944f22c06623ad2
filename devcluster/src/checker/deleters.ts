import type { AuditEvent } from '../cluster/AuditLog';

export const placeOf = (resource = '', namespace = '', name = '') =>
  `${resource}/${namespace}/${name}`;

/** Who has deleted an object in each place. The audit log has names, and no UIDs. */
export function deletersByPlace(
  audit: readonly AuditEvent[],
): Map<string, Set<string>> {
  const deleters = new Map<string, Set<string>>();
  for (const { verb, code, uri, user, resource, namespace, name } of audit) {
    if (verb !== 'delete' || code >= 300 || uri.includes('dryRun')) continue;
    const place = placeOf(resource, namespace, name);
    deleters.set(place, (deleters.get(place) ?? new Set<string>()).add(user));
  }
  return deleters;
}
