// Keeps a snapshot's history in step with what its scheduler is told, and decides.
import type { QueuedWorkload } from '../cache/members';
import type { PendingQueue } from '../cache/PendingQueue';
import type { CycleState } from '../CycleState';
import { Totals, type Charge } from '../limits/limit';
import type { Snapshot } from '../snapshot/Snapshot';
import { sizeOf } from './RecentUse';

export class Historian {
  /** The keys of the quota nodes whose use may have changed. */
  private readonly touched: Set<string>;
  /** The snapshot's own totals have what is only set aside, too. */
  private readonly used = new Totals<string>();
  private news: ReadonlySet<QueuedWorkload> = new Set();
  private admitted: QueuedWorkload[] = [];

  constructor(private readonly snapshot: Snapshot) {
    this.touched = new Set(snapshot.history.use.accounts.keys());
  }

  /** With -1, they have ended. */
  noteCharges(charges: readonly Charge[], sign: 1 | -1): void {
    if (!this.snapshot.settings.halfLife) return;
    for (const { limit, amounts } of charges) {
      if (!limit.tree) continue;
      this.used.add(limit.key, amounts, sign);
      this.touched.add(limit.key);
    }
  }

  /** An admission counts as a turn once the caller has carried it out. */
  beforeCycle({ byId, news }: PendingQueue): void {
    for (const { id, fellows } of this.admitted)
      if (!byId.has(id)) this.snapshot.history.turns.take(fellows);
    this.news = news;
  }

  /** What it has admitted runs from now on, though the next cycle may be far off. */
  afterCycle({ admissions }: CycleState, queue: PendingQueue): void {
    const { snapshot, touched } = this;
    const { history, settings, now } = snapshot;
    this.admitted = this.thatTookTurns(admissions, queue);
    const charges = [...admissions.values()].flatMap(
      each => each.destination.charges,
    );
    this.noteCharges(charges, 1);
    const waiting = queue.byId.size - admissions.size;
    let hasChanged = waiting !== history.waiting;
    history.waiting = waiting;
    for (const key of touched) {
      const size = Number(sizeOf(this.used.get(key)).toPrecision(12));
      if (history.use.setSize(key, size, now, settings.halfLife ?? 1))
        hasChanged = true;
    }
    if (hasChanged) history.changedAt = now;
    // The charges of this cycle are rolled back, and may never come true.
    touched.clear();
    this.noteCharges(charges, -1);
    this.news = new Set();
  }

  /** One that starts as it comes must not cost its namespace the turn for which an older one waits. */
  private thatTookTurns(
    admissions: CycleState['admissions'],
    { byFellows }: PendingQueue,
  ): QueuedWorkload[] {
    const { news } = this;
    const all = [...admissions.keys()] as QueuedWorkload[];
    if (!all.some(each => news.has(each))) return all;
    const waiting = new Set<string>();
    for (const { namespace, workloads } of byFellows.values()) {
      const first = workloads[0] as QueuedWorkload;
      if (!news.has(first) && !admissions.has(first)) waiting.add(namespace);
    }
    return all.filter(
      each => !news.has(each) || !waiting.has(each.fellows.namespace),
    );
  }
}
