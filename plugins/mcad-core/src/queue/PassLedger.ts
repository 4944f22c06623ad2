// A long line has thousands of charges, and a quota tree can tell only a few of them apart.
import type { Waiting } from '../appwrapper/api';
import type { QuotaNode } from '../quota/forest';
import { Ledger, type Charge } from '../quota/Ledger';
import { quotaObstacle } from './quotaDiagnosis';

interface Answers {
  exceeded?: readonly QuotaNode[];
  borrowing?: number;
  obstacle?: Waiting;
}

/** It answers once for charges that are alike, so its base must not change while it is in use. */
export class PassLedger extends Ledger {
  private readonly answers = new Map<object, Answers>();

  override add(charge: Charge, sign: 1 | -1): void {
    super.add(charge, sign);
    if (this.answers.size > 0) this.answers.clear();
  }

  override limitsExceeded(charge: Charge): readonly QuotaNode[] {
    return (this.answersFor(charge).exceeded ??= super.limitsExceeded(charge));
  }

  override borrowing(charge: Charge): number {
    return (this.answersFor(charge).borrowing ??= super.borrowing(charge));
  }

  obstacle(charge: Charge): Waiting | undefined {
    const answers = this.answersFor(charge);
    if (answers.exceeded?.length === 0) return undefined;
    return (answers.obstacle ??= quotaObstacle(this, charge));
  }

  private answersFor(charge: Charge): Answers {
    const key = charge.likeness ?? charge;
    let answers = this.answers.get(key);
    if (!answers) {
      answers = {
        exceeded: undefined,
        borrowing: undefined,
        obstacle: undefined,
      };
      this.answers.set(key, answers);
    }
    return answers;
  }
}
