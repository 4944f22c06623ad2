// Works out, during one pass, what room could be held for a wrapper.
import type { Backfill, Waiting } from '../../appwrapper/api';
import { avoiding, type PodSet } from '../../appwrapper/model';
import type { Ledger } from '../../quota/Ledger';
import type { NamespaceQuotas } from '../namespaceQuotas';
import type { Promised } from '../Promised';
import type { Hold } from '../room';
import type { QueueState } from '../state/QueueState';
import type { Contender } from '../turns';
import { namespaceBudgets, treeBudgets, type Budget } from './budgets';
import { chooseNodes } from './chooseNodes';
import { HeldRoom } from './HeldRoom';
import { Outlook } from './Outlook';
import { ENDS, stayOfHolder, type Stay } from './stays';
import { allOf, vacanciesOf, type Vacancy } from './vacancies';

export interface PassParts {
  state: QueueState;
  ledger: Ledger;
  quotas: NamespaceQuotas;
  promised: Promised;
  now: number;
}

/** One that this pass has admitted, or that has claimed the room of its victims. */
export interface Arrival {
  contender: Contender;
  hold?: Hold;
  backfill?: Backfill;
}

/** Pods that have no node yet. */
interface Expected {
  stay: Stay;
  podSets: readonly PodSet[];
}

const UNTIL_RECOUNTED: Vacancy = {
  slots: 1,
  ends: ENDS.sometime,
  time: 0,
  lack: 1,
};

export class Surveyor {
  private arrivals: Arrival[] = [];
  private readonly expected: Expected[] = [];
  private outlook?: Outlook;

  constructor(private readonly parts: PassParts) {}

  get hasLooked(): boolean {
    return this.outlook !== undefined;
  }

  note(arrival: Arrival): void {
    this.arrivals.push(arrival);
  }

  /** The room that will be free soonest, or why none will. */
  survey(
    contender: Contender,
    podSets: readonly PodSet[],
  ): HeldRoom | NonNullable<Waiting['unreserved']> {
    const { nodes, reservations } = this.parts.state;
    const outlook = this.look();
    const record = reservations.records.get(contender.uid);
    const lapsedAt = record?.lapsedAt ? Date.parse(record.lapsedAt) : undefined;
    const budgets = this.budgetsOf(contender, outlook);
    const waits = budgets.map(({ left, uses, need, lags }) => {
      const [first] = vacanciesOf(left, uses, {
        requests: need,
        count: 1,
        lapsedAt,
      });
      return first ?? (lags && record?.since ? UNTIL_RECOUNTED : undefined);
    });
    if (!waits.every(wait => wait !== undefined)) return 'UnmanagedWork';
    const quota = allOf(waits);
    const previous = reservations.layoutOf(contender, podSets);
    const choice = chooseNodes(
      { nodes, outlook, podSets, lapsedAt, quota, previous },
      this.isAnyoneLanding(record?.startBy),
    );
    if (!choice) {
      const hasNodes = podSets.every(
        set => nodes.slotsWhenEmpty(set) >= set.count,
      );
      return hasNodes ? 'UnmanagedWork' : 'NodesUnavailable';
    }
    const wait = allOf([choice.wait, quota]);
    const held = new HeldRoom(wait, choice, budgets, { nodes, outlook });
    for (const { stay, podSets: toCome } of this.expected) {
      if (stay.until > wait.time) held.expect(toCome);
    }
    return held;
  }

  /** Pods that were kept off the held nodes could land on any others that it moved to. */
  private isAnyoneLanding(startBy = ''): boolean {
    const due = Date.parse(startBy) || 0;
    return this.expected.some(
      ({ stay }) => stay.until > due && !stay.wrapper?.record.placed,
    );
  }

  private budgetsOf(contender: Contender, outlook: Outlook): Budget[] {
    let all: Stay[] | undefined;
    const stays = () => (all ??= outlook.stays());
    return [
      ...treeBudgets(contender, this.parts.ledger, stays),
      ...namespaceBudgets(contender, this.parts.quotas, stays),
    ].filter(({ need }) => need.size > 0);
  }

  private look(): Outlook {
    const outlook = (this.outlook ??= this.firstLook());
    const { state, now } = this.parts;
    for (const { contender, hold, backfill } of this.arrivals) {
      const { wrapper, kin, outcome } = contender;
      const stay = stayOfHolder(
        { wrapper, admittedAt: now, charge: kin.charge, pods: [], backfill },
        state.context.settings,
      );
      // Nobody can tell when a claimant's limit begins.
      if (outcome !== 'admitted' && stay.ends === ENDS.byLimit)
        Object.assign(stay, { ends: ENDS.sometime, until: Infinity });
      outlook.arrive(stay, hold?.shares ?? []);
      this.expected.push({
        stay,
        podSets: avoiding(wrapper.podSets, backfill?.avoidNodes),
      });
    }
    this.arrivals = [];
    return outlook;
  }

  private firstLook(): Outlook {
    const { state, promised } = this.parts;
    const outlook = (state.reservations.outlook ??= new Outlook());
    outlook.catchUp(state);
    for (const holder of state.tenants.starting) {
      const stay = outlook.stayOf(holder) as Stay;
      outlook.promise(stay, promised.sharesOf(holder));
      this.expected.push({ stay, podSets: holder.unbound });
    }
    return outlook;
  }
}
