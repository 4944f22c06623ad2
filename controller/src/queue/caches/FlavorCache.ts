import {
  FLAVORS,
  invalidKeyOf,
  readFlavors,
  sameJson,
  type Flavor,
  type QueueContext,
} from '@mcad/core';
import type { WatchCache } from '@mcad/kube';
import type { Runtime } from '../../runtime/Component';

/** The Flavors, of which there are none while their CRD is missing. */
export class FlavorCache {
  private readonly flavors: WatchCache<Flavor>;
  private known?: QueueContext['flavors'];

  constructor(private readonly runtime: Runtime) {
    this.flavors = runtime.caches.add<Flavor>(FLAVORS, { optional: true });
    this.onChange(current => {
      this.known = undefined;
      const key = current && invalidKeyOf(current);
      if (key === undefined) return;
      const flavor = current?.metadata.name;
      runtime.log.error(
        { flavor, key },
        'a Flavor is ignored, since it has an invalid key',
      );
    });
  }

  /** The same object until a Flavor changes. */
  catalog(): QueueContext['flavors'] {
    const { flavorLabel } = this.runtime.options;
    this.known ??= readFlavors(this.flavors.list(), flavorLabel);
    return this.known;
  }

  onChange(listener: (current?: Flavor) => void): () => void {
    return this.flavors.onChange((previous, current) => {
      if (!sameJson(previous?.spec, current?.spec)) listener(current);
    });
  }
}
