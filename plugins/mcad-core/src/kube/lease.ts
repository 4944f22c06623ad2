/** The Lease that the leading controller holds, unless it was installed elsewhere. */
export const CONTROLLER_LEASE = {
  namespace: 'mcad-system',
  name: 'mcad-controller',
} as const;
