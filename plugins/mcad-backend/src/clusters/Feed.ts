import {
  isApiError,
  WatchCache,
  type KubeClient,
  type WatchCacheOptions,
} from '@mcad/client';
import type { WatchHealth } from '@mcad/common';
import type { KubeObject, ResourceType } from '@mcad/core';

/** What a failure that is not about one kind says of a cluster. */
export function healthAfter(error: Error): WatchHealth {
  return isApiError(error, 'Unauthorized')
    ? {
        state: 'Forbidden',
        message: `The portal's credentials are refused (${error.message}). An admin has to renew them.`,
      }
    : {
        state: 'Unreachable',
        message: `It does not answer (${error.message}). The portal keeps trying.`,
      };
}

/** A watch cache that knows why it is not up to date. */
export class Feed<T extends KubeObject> {
  readonly cache: WatchCache<T>;
  private error?: Error;

  constructor(
    client: KubeClient,
    type: ResourceType,
    options: WatchCacheOptions<T>,
    onHealthChange: (health: WatchHealth) => void,
  ) {
    let told = 'Connecting';
    const tell = () => {
      const { health } = this;
      if (health.state !== told) onHealthChange(health);
      told = health.state;
    };
    this.cache = new WatchCache<T>(client, type, {
      ...options,
      onError: error => {
        this.error = error;
        tell();
      },
    });
    this.cache.onConnectionChange(connected => {
      // A loss is told with its error, which comes next.
      if (connected) tell();
    });
  }

  get health(): WatchHealth {
    const { cache, error } = this;
    const { plural, kind } = cache.type;
    if (cache.connected) return { state: 'Ready' };
    if (!error)
      return {
        state: 'Connecting',
        message: 'It is being read for the first time.',
      };
    if (isApiError(error, 'NotFound')) {
      return {
        state: 'NotInstalled',
        message: `The ${kind} CRD is not installed. An admin can apply mcad's install.yaml or its Helm chart.`,
      };
    }
    if (isApiError(error, 'Forbidden')) {
      return {
        state: 'Forbidden',
        message: `The portal may not watch ${plural}. An admin can install mcad and bind the ClusterRole mcad-portal to the portal's account.`,
      };
    }
    return healthAfter(error);
  }
}
