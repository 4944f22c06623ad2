import {
  isApiError,
  LEASES,
  type KubeClient,
  type LeaseObject,
} from '@mcad/kube';
import { CONTROLLER_LEASE, toMicroTime } from '@mcad/core';

export interface LeaseOptions {
  namespace: string;
  identity: string;
  durationMs: number;
}

/** One candidate's dealings with the Lease object. */
export class Lease {
  private known?: LeaseObject;
  /** By our own clock, since another machine's cannot be trusted. */
  private unchangedSince = 0;

  constructor(
    private readonly client: KubeClient,
    readonly options: LeaseOptions,
  ) {}

  /** Takes or renews the Lease. False when another holds it; throws when we cannot tell. */
  async claim(): Promise<boolean> {
    // A write whose answer was lost makes our copy stale, so a conflict earns a second look.
    if (this.isOurs() && (await this.tryWrite())) return true;
    const { namespace } = this.options;
    const ref = { namespace, name: CONTROLLER_LEASE.name };
    this.observe(await this.client.find<LeaseObject>(LEASES, ref));
    return this.isFree() && this.tryWrite();
  }

  /** Lets a standby take over without waiting. */
  async release(): Promise<void> {
    if (!this.known || !this.isOurs()) return;
    const spec = { ...this.known.spec, holderIdentity: '' };
    this.observe(await this.client.replace(LEASES, { ...this.known, spec }));
  }

  private isOurs(): boolean {
    return this.known?.spec?.holderIdentity === this.options.identity;
  }

  private isFree(): boolean {
    const { holderIdentity, leaseDurationSeconds = 0 } = this.known?.spec ?? {};
    const silence = performance.now() - this.unchangedSince;
    return (
      !holderIdentity || this.isOurs() || silence > leaseDurationSeconds * 1000
    );
  }

  private observe(lease: LeaseObject | undefined): void {
    const heldByAnother = this.known?.spec?.holderIdentity && !this.isOurs();
    // A holder whose Lease was deleted goes on writing until it notices.
    if (!lease && heldByAnother && !this.isFree()) return;
    if (
      lease?.metadata.resourceVersion !== this.known?.metadata.resourceVersion
    ) {
      this.unchangedSince = performance.now();
    }
    this.known = lease;
  }

  private claimedSpec(): LeaseObject['spec'] {
    const now = toMicroTime(Date.now());
    const before = this.known?.spec;
    return {
      ...before,
      holderIdentity: this.options.identity,
      leaseDurationSeconds: Math.ceil(this.options.durationMs / 1000),
      renewTime: now,
      ...(!this.isOurs() && {
        acquireTime: now,
        leaseTransitions: (before?.leaseTransitions ?? -1) + 1,
      }),
    };
  }

  private async tryWrite(): Promise<boolean> {
    const spec = this.claimedSpec();
    try {
      this.observe(
        this.known
          ? await this.client.replace(LEASES, { ...this.known, spec })
          : await this.client.create(LEASES, this.options.namespace, {
              metadata: { name: CONTROLLER_LEASE.name },
              spec,
            }),
      );
      return true;
    } catch (error) {
      if (isApiError(error, 'NotFound') && !this.known) {
        throw new Error(
          `${error.message}: choose another with --leader-elect-resource-namespace`,
        );
      }
      if (isApiError(error, 'Conflict', 'AlreadyExists', 'NotFound')) {
        return false;
      }
      throw error;
    }
  }
}
