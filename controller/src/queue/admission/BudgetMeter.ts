import {
  measureBudgets,
  namespacesUnder,
  startOfBudgets,
  type BudgetUses,
  type QuotaForest,
} from '@mcad/core';
import type { UsageCache } from '../../usage/UsageCache';

/** Each measure reads up to a month of rows, so the starts and ends of pods share one. */
const AFTER_CHANGE_MS = 1000;
const REST_AFTER_MEASURE = 50;
/** Only the published figures need this. */
const WHILE_IN_USE_MS = 60_000;

/** How much of each budget is used, measured again only when that may have changed. */
export class BudgetMeter {
  /** When a cycle is due for the budgets' sake. */
  dueAt = Infinity;
  private forest?: QuotaForest;
  private budgets?: BudgetUses;
  private restsUntil = 0;

  constructor(private readonly usage: Pick<UsageCache, 'rows'>) {}

  /** Undefined where no node has a budget. */
  measure(forest: QuotaForest, now: number): BudgetUses | undefined {
    if (forest === this.forest && now < this.dueAt) return this.budgets;
    const start = performance.now();
    const since = startOfBudgets(forest, now);
    const hasBudgets = since < Infinity;
    const rows = hasBudgets ? this.usage.rows(now, since) : [];
    const { budgets, changesAt, isInUse } = measureBudgets(forest, rows, now);
    const rest = (performance.now() - start) * REST_AFTER_MEASURE;
    this.forest = forest;
    this.budgets = hasBudgets ? budgets : undefined;
    this.restsUntil = now + Math.max(AFTER_CHANGE_MS, Math.ceil(rest));
    this.dueAt = Math.min(
      Math.max(changesAt, this.restsUntil),
      isInUse ? now + WHILE_IN_USE_MS : Infinity,
    );
    return this.budgets;
  }

  /** Usage has changed. True when that brings the next measure forward. */
  noteChange(): boolean {
    const isSooner = !!this.budgets && this.restsUntil < this.dueAt;
    if (isSooner) this.dueAt = this.restsUntil;
    return isSooner;
  }

  /** Those that are to hear of a node's budget. */
  namespacesUnder(node: Parameters<typeof namespacesUnder>[0], now: number) {
    return namespacesUnder(node, this.usage.rows(now), now);
  }
}
