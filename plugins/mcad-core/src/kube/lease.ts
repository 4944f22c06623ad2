import type { KubeObject } from './objects';

/** The Lease that the leading controller holds, unless it was installed elsewhere. */
export const CONTROLLER_LEASE = {
  namespace: 'mcad-system',
  name: 'mcad-controller',
} as const;

export interface LeaseObject extends KubeObject {
  spec?: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    acquireTime?: string;
    renewTime?: string;
    leaseTransitions?: number;
  };
}
