// Who comes after the holder of a reservation, during one pass.
import { compareRanks } from '../order';
import type { Kin } from '../state/Line';
import type { Contender } from '../turns';
import type { PassParts } from './Surveyor';

export class Precedence {
  private readonly level: number;
  /** Those submitted after this cannot pass on the strength of their quota. */
  private readonly closedAt: number;
  /** How far each kin would have to borrow, until the use changes. */
  private readonly levels = new Map<Kin, number>();

  constructor(
    private readonly holder: Contender,
    private readonly parts: PassParts,
  ) {
    const { reservations, context } = parts.state;
    const since = reservations.records.get(holder.uid)?.since;
    this.level = parts.ledger.borrowing(holder.kin.charge);
    // With preemption, an owner would take its room back as soon as the holder had started.
    this.closedAt =
      since && !context.settings.preemption ? Date.parse(since) : Infinity;
  }

  /** Whether it puts the holder before some that a pass would try first. */
  get overrulesQuota(): boolean {
    return this.level > 0 && this.closedAt < Infinity;
  }

  /**
   * Owners go before borrowers, as in a pass, but an endless stream of them would starve the
   * holder. Those that came in time are finite, and no owner waits for a second borrower.
   */
  comesLater(contender: Contender): boolean {
    const { holder, level } = this;
    const { kin, createdAt } = contender;
    const isLater = compareRanks(contender, holder) > 0;
    if (kin.lane === holder.kin.lane) return isLater;
    if (isLater && (level === 0 || createdAt > this.closedAt)) return true;
    let theirs = this.levels.get(kin);
    if (theirs === undefined) {
      theirs = this.parts.ledger.borrowing(kin.charge);
      this.levels.set(kin, theirs);
    }
    return theirs === level ? isLater : theirs > level;
  }

  noteUse(): void {
    this.levels.clear();
  }
}
