import type { Charge, Ledger } from '../../quota/Ledger';
import type { Ground, Rights } from '../../quota/rights';
import type { Share, Vacancy } from '../room';
import type { Holder } from '../state/tenant';

/** A wrapper that could be evicted, and the room on the nodes that this would free. */
export interface Candidate {
  holder: Holder;
  shares: readonly Share[];
}

/** One winner's view of the nodes and the quota trees, as victims are taken out and put back. */
export class Trial {
  constructor(
    readonly vacancy: Vacancy,
    private readonly ledger: Ledger,
    private readonly rights: Rights,
    readonly charge: Charge,
  ) {}

  /** Given those that are out already. */
  groundAgainst({ charge, priority }: Holder): Ground | undefined {
    return this.rights.groundAgainst(charge, priority, this.ledger);
  }

  takeOut({ holder, shares }: Candidate): void {
    this.vacancy.vacate(shares);
    this.ledger.add(holder.charge, -1);
  }

  putBack(candidates: readonly Candidate[]): void {
    for (const { holder, shares } of candidates) {
      this.vacancy.reoccupy(shares);
      this.ledger.add(holder.charge, 1);
    }
  }

  get limitsExceeded() {
    return this.ledger.limitsExceeded(this.charge);
  }

  fits(): boolean {
    return this.limitsExceeded.length === 0 && this.vacancy.fits();
  }
}
