import type { KubeClient } from '@mcad/client';

/** How every client of the plugin introduces itself to a cluster. */
export const CLIENT_OPTIONS = { userAgent: 'mcad-backstage' };

/** A cluster that was found, and the way to it. */
export interface ClusterSource {
  name: string;
  title?: string;
  source: 'config' | 'kubernetes';
  /** Throws while there are no usable credentials. */
  connect(signal: AbortSignal): Promise<KubeClient>;
}
