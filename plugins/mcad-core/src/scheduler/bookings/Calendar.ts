// What the bookings of one cycle leave to each workload. Every other step sees only that.
import { keyOfList } from '../../kube';
import type { Cluster } from '../snapshot/Cluster';
import { amountOn, type NodeInfo } from '../snapshot/nodeInfo';
import type { NodeTable } from '../snapshot/NodeTable';
import type {
  Demand,
  Destination,
  EquivalenceClass,
  NodeFilter,
  PodSet,
} from '../workload';
import { isBookedFor, type NodeBooking, type PlacedBooking } from './booking';

/** A workload may use a booking's nodes since it is gone by then, or since they are its own; or else it may not. */
type BookingAccess = 'gone' | 'own' | 'barred' | undefined;

function remembered<Key, Value>(
  known: Map<Key, Value>,
  key: Key,
  find: () => Value,
): Value {
  if (!known.has(key)) known.set(key, find());
  return known.get(key) as Value;
}

const askedBy = ({ requests }: PodSet) =>
  [...requests].flatMap(([resource, amount]) => (amount > 0n ? resource : []));

/** Whether kube-scheduler might give a node to one of these pods, now or once it is back in service. */
function reachOf(empty: NodeTable, sets: readonly PodSet[]) {
  const needs = sets.map(
    set => [empty.poolOf(set.filter), askedBy(set)] as const,
  );
  return ({ name, allocatable }: NodeInfo) =>
    needs.some(
      ([{ members }, resources]) =>
        members.has(empty.byName.get(name) as NodeInfo) &&
        resources.every(each => amountOn(allocatable, each) > 0n),
    );
}

/** Undefined when no booking has a node that these pods could get. */
function bookedNodesOf(
  met: { booking: NodeBooking; access: BookingAccess; nodes: NodeInfo[] }[],
) {
  if (met.length === 0) return undefined;
  const {
    barred = [],
    gone = [],
    own = [],
  } = Object.groupBy(met, each => `${each.access}`);
  const namesOf = (infos: NodeInfo[]) =>
    new Set(infos.map(({ name }) => name).sort());
  const infos = barred.flatMap(({ nodes }) => nodes);
  const except = namesOf(infos);
  return {
    ...{ except, key: keyOfList([...except]) },
    booked: {
      barredBy: barred.map(({ booking }) => booking),
      avoidNodes: [...namesOf(infos.filter(({ isPlanned }) => !isPlanned))],
      goneBy: gone[0]?.booking.start,
      ownNodes: namesOf(own.flatMap(({ nodes }) => nodes)),
    },
  };
}

type BookedNodes = NonNullable<ReturnType<typeof bookedNodesOf>>;

/** Pods that cannot be kept off that many nodes are left none. */
function without(demand: Demand, met: BookedNodes): Demand {
  if (met.except.size === 0) return demand;
  const mostNodesAvoided =
    demand.mostNodesAvoided - met.booked.avoidNodes.length;
  const narrow = ({ key, anyOf, except, scope }: NodeFilter): NodeFilter => ({
    key: `${key} booked ${mostNodesAvoided < 0 ? 'all' : met.key}`,
    anyOf: mostNodesAvoided < 0 ? [] : anyOf,
    except: except ? new Set([...except, ...met.except]) : met.except,
    scope,
  });
  const narrowAll = (sets: readonly PodSet[]) =>
    sets.map(set => ({ ...set, filter: narrow(set.filter) }));
  return {
    ...demand,
    podSets: narrowAll(demand.podSets),
    templates: narrowAll(demand.templates),
    mostNodesAvoided,
  };
}

/** The bookings, for all workloads that have the same access to them. What those shared stays shared. */
class BookingFilter {
  private readonly lists = new Map<object, readonly Destination[]>();
  private readonly byDemand = new Map<string, BookedNodes | undefined>();

  constructor(
    private readonly bookings: readonly (PlacedBooking & {
      access: BookingAccess;
    })[],
    private readonly clusters: ReadonlyMap<string, Cluster>,
  ) {}

  narrow(destinations: readonly Destination[]): readonly Destination[] {
    return remembered(this.lists, destinations, () =>
      destinations.map(each => {
        const met = !each.booked && this.bookedNodesAt(each);
        if (!met) return each;
        const booked = { ...met.booked, whole: each.demand };
        return { ...each, booked, demand: without(each.demand, met) };
      }),
    );
  }

  private bookedNodesAt({ cluster, demand }: Destination) {
    const empty = this.clusters.get(cluster)?.whenEmpty;
    const sets = [...demand.podSets, ...demand.templates];
    const key = sets.map(set => `${set.filter.key} ${askedBy(set)}`);
    return remembered(this.byDemand, `${cluster} ${key}`, () => {
      const mayGet = empty ? reachOf(empty, sets) : () => false;
      return bookedNodesOf(
        this.bookings
          .map(each => ({
            ...each,
            nodes: each.nodes.get(cluster)?.filter(mayGet) ?? [],
          }))
          .filter(({ access, nodes }) => access && nodes.length > 0),
      );
    });
  }
}

export class Calendar {
  private readonly filters = new Map<string, BookingFilter>();

  /** `bookings` are in the order of their starts. */
  constructor(
    readonly bookings: readonly PlacedBooking[] = [],
    private readonly clusters: ReadonlyMap<string, Cluster> = new Map(),
    private readonly now = 0,
  ) {}

  /** These destinations of a class, without the booked nodes that it may not use. */
  narrow(
    destinations: readonly Destination[],
    { quota, goneWithin }: EquivalenceClass,
  ): readonly Destination[] {
    const { bookings, clusters, now } = this;
    if (bookings.length === 0) return destinations;
    const accesses = bookings.map(({ booking }): BookingAccess => {
      const isGone = now + goneWithin <= booking.start;
      if (isBookedFor(booking, quota)) return isGone ? undefined : 'own';
      return isGone ? 'gone' : 'barred';
    });
    const newFilter = () =>
      new BookingFilter(
        bookings.map((each, i) => ({ ...each, access: accesses[i] })),
        clusters,
      );
    return remembered(this.filters, accesses.join(), newFilter).narrow(
      destinations,
    );
  }

  /** When a booking next starts or ends, or it becomes too late for one of these classes to be gone by a start. */
  nextChange(classes: Iterable<EquivalenceClass>): number {
    let first = Infinity;
    const note = (time: number) => {
      if (time > this.now) first = Math.min(first, time);
    };
    const spans = this.bookings.length > 0 ? [...classes] : [];
    for (const {
      booking: { start, end },
    } of this.bookings) {
      note(start);
      note(end);
      for (const { goneWithin } of spans) note(start - goneWithin + 1);
    }
    return first;
  }
}
