import { useRouteRef } from '@backstage/core-plugin-api';
import { pagePaths, type ObjectAddress } from '@mcad/common';
import { rootRouteRef } from './routes';

/** The addresses of the plugin's pages, wherever the app has mounted them. */
export function useLinks() {
  const root = useRouteRef(rootRouteRef)().replace(/\/$/, '');
  return {
    overview: (filters: Record<string, string> = {}) =>
      [root || '/', new URLSearchParams(filters).toString()]
        .filter(Boolean)
        .join('?'),
    wrapper: (at: ObjectAddress) => root + pagePaths.wrapper(at),
    rollout: (at: ObjectAddress) => root + pagePaths.rollout(at),
  };
}
