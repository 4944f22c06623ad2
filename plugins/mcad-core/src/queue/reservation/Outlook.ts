// Who leaves each node when. It is kept only while a wrapper's turn for a reservation has come,
// and then reads only the tenants that have changed.
import type { Resources } from '../../placement';
import type { NodeRoom, Share } from '../room';
import type { QueueState } from '../state/QueueState';
import type { Tenant } from '../state/tenant';
import { isHolder } from '../state/Tenants';
import { stayOfHolder, stayOfRemains, type Stay } from './stays';
import { vacanciesOf, type Use, type Vacancy, type Want } from './vacancies';

const MOST_WANTS_REMEMBERED = 64;

export interface NodeVacancy extends Vacancy {
  room: NodeRoom;
  /** How many pods that the queue manages are on the node. */
  crowd: number;
}

interface NodeOutlook {
  uses: Use[];
  /** What was free when `known` was worked out. */
  free?: Resources;
  known: Map<string, NodeVacancy[]>;
}

export const vacanciesOn = (
  room: NodeRoom,
  free: Resources,
  uses: readonly Use[],
  want: Want,
): NodeVacancy[] =>
  vacanciesOf(free, uses, want).map(({ slots, ends, time, lack }) => ({
    slots,
    ends,
    time,
    lack,
    room,
    crowd: uses.length,
  }));

export class Outlook {
  private readonly known = new Map<
    Tenant,
    { stay: Stay; rooms: NodeRoom[]; pass: number }
  >();
  private readonly nodes = new Map<NodeRoom, NodeOutlook>();
  /** Room that this pass has set aside for pods that have no node yet. */
  private readonly promised = new Map<NodeRoom, Use[]>();
  private arrivals: Stay[] = [];

  /** Begins a pass. */
  catchUp(state: QueueState): void {
    this.promised.clear();
    this.arrivals = [];
    for (const tenant of state.tenants.all()) {
      const entry = this.known.get(tenant) ?? this.add(tenant, state);
      if (entry) entry.pass = state.passes;
    }
    for (const [tenant, { stay, rooms, pass }] of this.known) {
      if (pass === state.passes) continue;
      this.known.delete(tenant);
      for (const room of rooms) this.leave(room, stay);
    }
  }

  stayOf(tenant: Tenant): Stay | undefined {
    return this.known.get(tenant)?.stay;
  }

  stays(): Stay[] {
    const stays = [...this.arrivals];
    for (const { stay } of this.known.values()) stays.push(stay);
    return stays;
  }

  /** For one that this pass has admitted. */
  arrive(stay: Stay, shares: readonly Share[]): void {
    this.arrivals.push(stay);
    this.promise(stay, shares);
  }

  promise(stay: Stay, shares: readonly Share[]): void {
    for (const { room, requests, count } of shares) {
      const uses = this.promised.get(room) ?? [];
      this.promised.set(room, [...uses, { stay, requests, count }]);
    }
  }

  usesOf(room: NodeRoom): readonly Use[] {
    const bound = this.nodes.get(room)?.uses ?? [];
    const promised = this.promised.get(room);
    return promised ? [...bound, ...promised] : bound;
  }

  /** `key` is equal for equal wants. */
  vacanciesOn(room: NodeRoom, want: Want, key: string): NodeVacancy[] {
    const node = this.nodes.get(room);
    if (!node || this.promised.has(room))
      return vacanciesOn(room, room.free, this.usesOf(room), want);
    if (node.free !== room.free || node.known.size > MOST_WANTS_REMEMBERED) {
      node.known.clear();
      node.free = room.free;
    }
    let vacancies = node.known.get(key);
    if (!vacancies) {
      vacancies = vacanciesOn(room, room.free, node.uses, want);
      node.known.set(key, vacancies);
    }
    return vacancies;
  }

  /** The pods of a wrapper that is another controller's, or has ended, have no stay until they are deleted. */
  private add(tenant: Tenant, { nodes, context }: QueueState) {
    const isLeaving = () =>
      tenant.going ??
      tenant.livePods.every(pod => pod.metadata.deletionTimestamp);
    if (!isHolder(tenant) && !isLeaving()) return undefined;
    const stay = isHolder(tenant)
      ? stayOfHolder(tenant, context.settings)
      : stayOfRemains(tenant);
    const shares = tenant.livePods.flatMap(pod => nodes.shareOf(pod) ?? []);
    for (const { room, requests, count } of shares) {
      const node: NodeOutlook = this.nodes.get(room) ?? {
        uses: [],
        free: undefined,
        known: new Map(),
      };
      node.uses.push({ stay, requests, count });
      node.free = undefined;
      this.nodes.set(room, node);
    }
    const entry = { stay, rooms: shares.map(({ room }) => room), pass: 0 };
    this.known.set(tenant, entry);
    return entry;
  }

  private leave(room: NodeRoom, stay: Stay): void {
    const node = this.nodes.get(room);
    if (!node) return;
    node.uses = node.uses.filter(use => use.stay !== stay);
    node.free = undefined;
    if (node.uses.length === 0) this.nodes.delete(room);
  }
}
