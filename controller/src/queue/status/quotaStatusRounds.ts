import {
  budgetNews,
  keyOf,
  sameJson,
  statusOfSubtree,
  type QuotaSubtree,
  type ResourceType,
} from '@mcad/core';
import { NAMESPACES, type WatchCache } from '@mcad/kube';
import type { Runtime } from '../../runtime/Component';
import { Rounds } from '../../runtime/Rounds';
import { writeStatus } from '../../runtime/writeStatus';
import type { AdmissionLoop } from '../admission/AdmissionLoop';
import type { QuotaCache } from '../caches/QuotaCache';

/** Keeps the status of each QuotaSubtree current: what is wrong with it, and its nodes' use. */
export function quotaStatusRounds(
  runtime: Runtime,
  quotas: QuotaCache,
  admissions: AdmissionLoop,
  namespaces: WatchCache,
): Rounds {
  /** As of the start of the round. */
  let use: ReturnType<AdmissionLoop['quotaUse']> | undefined;

  /** Only after the status has it, so that no later leader tells it again. A team cannot read the admins' namespace. */
  function announce(
    type: ResourceType,
    object: QuotaSubtree,
    { node, status, message }: ReturnType<typeof budgetNews>[number],
  ): void {
    const { events } = runtime;
    const reason = status.state === 'Spent' ? 'BudgetSpent' : 'BudgetLow';
    const event = { type: 'Warning', reason, message } as const;
    events.record(type, object, event);
    for (const name of admissions.budgets.namespacesUnder(node, Date.now())) {
      const { metadata } = namespaces.get(name) ?? {};
      const inItself = metadata && {
        metadata: { ...metadata, namespace: name },
      };
      if (inItself) events.record(NAMESPACES, inItself, event);
    }
  }

  return new Rounds(runtime, {
    subject: 'quotaSubtree',
    settleMs: 300,
    betweenMs: 2000,
    begin() {
      const keys = quotas.caches.flatMap(cache => cache.list().map(keyOf));
      use = keys.length ? admissions.quotaUse() : undefined;
      return keys;
    },
    async work(key) {
      for (const cache of quotas.caches) {
        const object = cache.get(key);
        // A cycle over the new trees is due, and will ask for another round.
        if (!object || use?.forest !== quotas.forest()) continue;
        const inForest = { ...use, forest: quotas.forestOf(object) };
        const status = statusOfSubtree(object, inForest, Date.now());
        if (sameJson(status, object.status)) continue;
        const news = budgetNews(object, inForest);
        if (await writeStatus(runtime.client, cache, object, status))
          for (const each of news) announce(cache.type, object, each);
      }
    },
  });
}
