import { Ledger } from '../../quota/Ledger';
import type { Holder, Tenant } from './tenant';

export const isHolder = (tenant: Tenant): tenant is Holder =>
  'wrapper' in tenant;

/** All that takes room or quota, and the sum of its charges. */
export class Tenants {
  readonly ledger = new Ledger();
  /** Those with pods that have no node yet. */
  readonly starting = new Set<Holder>();
  readonly going = new Set<Tenant>();
  /** By lane, and then by priority. */
  readonly holders = new Map<string, Map<number, Set<Holder>>>();
  private readonly byId = new Map<string, Tenant>();

  get(id: string): Tenant | undefined {
    return this.byId.get(id);
  }

  all(): Iterable<Tenant> {
    return this.byId.values();
  }

  holder(uid: string): Holder | undefined {
    const tenant = this.byId.get(uid);
    return tenant && isHolder(tenant) ? tenant : undefined;
  }

  set(id: string, tenant: Tenant | undefined): void {
    const previous = this.byId.get(id);
    if (previous) this.remove(previous);
    this.byId.delete(id);
    if (!tenant) return;
    this.byId.set(id, tenant);
    this.ledger.add(tenant.charge, 1);
    if (tenant.going) this.going.add(tenant);
    if (!isHolder(tenant)) return;
    if (tenant.unbound.length > 0) this.starting.add(tenant);
    const lane =
      this.holders.get(tenant.lane) ?? new Map<number, Set<Holder>>();
    const peers = lane.get(tenant.priority) ?? new Set();
    this.holders.set(tenant.lane, lane.set(tenant.priority, peers.add(tenant)));
  }

  private remove(tenant: Tenant): void {
    this.ledger.add(tenant.charge, -1);
    this.going.delete(tenant);
    if (!isHolder(tenant)) return;
    this.starting.delete(tenant);
    const lane = this.holders.get(tenant.lane);
    const peers = lane?.get(tenant.priority);
    peers?.delete(tenant);
    if (!peers?.size) lane?.delete(tenant.priority);
    if (!lane?.size) this.holders.delete(tenant.lane);
  }
}
