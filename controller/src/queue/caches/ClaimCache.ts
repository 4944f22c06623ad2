import {
  owningWrappers,
  slimMetadata,
  type Volume,
  type VolumeClaim,
  type Wrapper,
  type WrapperObservation,
} from '@mcad/core';
import { VOLUME_CLAIMS, VOLUMES, type WatchCache } from '@mcad/kube';
import type { Caches } from '../../runtime/Caches';
import { wrapperKey } from '../wrapperKey';

type OwnedClaims = NonNullable<WrapperObservation['claims']>;

/** All volume claims and their volumes. Only the claims that wrappers own, whoever made them, are kept whole. */
export class ClaimCache {
  readonly claims: WatchCache<VolumeClaim>;
  readonly volumes: WatchCache<Volume>;

  constructor(caches: Caches) {
    this.claims = caches.add<VolumeClaim>(VOLUME_CLAIMS, {
      transform: claim => ({
        metadata: slimMetadata(claim.metadata),
        spec: owningWrappers(claim).length
          ? claim.spec
          : { volumeName: claim.spec?.volumeName },
      }),
      indexes: {
        // It is not the controller of a claim that it shares, or that a StatefulSet has made.
        wrapper: claim => owningWrappers(claim).map(({ uid }) => uid),
        volume: claim => claim.spec?.volumeName,
      },
    });
    this.volumes = caches.add<Volume>(VOLUMES, {
      transform: ({ metadata, spec }) => ({
        metadata: slimMetadata(metadata),
        spec: { nodeAffinity: spec?.nodeAffinity },
      }),
    });
  }

  of({ uid, namespace }: Wrapper): OwnedClaims {
    return this.claims
      .byIndex('wrapper', uid)
      .filter(({ metadata }) => metadata.namespace === namespace)
      .map(object => {
        const volume = this.volumes.get(object.spec?.volumeName ?? '');
        const { nodeSelectorTerms } =
          volume?.spec?.nodeAffinity?.required ?? {};
        return { object, nodeSelectorTerms };
      });
  }

  /** Tells the key of each wrapper whose claims have changed. Returns the way to unsubscribe. */
  onChange(listener: (key: string) => void): () => void {
    const tell = (claim?: VolumeClaim) => {
      if (!claim) return;
      const { namespace } = claim.metadata;
      for (const { apiVersion, name } of owningWrappers(claim))
        listener(wrapperKey({ apiVersion, metadata: { namespace, name } }));
    };
    const undo = [
      this.claims.onChange((was, is) => [was, is].forEach(tell)),
      this.volumes.onChange((was, is) =>
        this.claims
          .byIndex('volume', (is ?? was)?.metadata.name ?? '')
          .forEach(tell),
      ),
    ];
    return () => undo.forEach(unsubscribe => unsubscribe());
  }
}
