import type { Entity } from '@backstage/catalog-model';
import { entityFilter } from '@mcad/common';

/** Whether an entity has one of the Kubernetes annotations that tie it to its work. */
export function isMcadAvailable(entity: Entity): boolean {
  return entityFilter(entity.metadata.annotations) !== undefined;
}
