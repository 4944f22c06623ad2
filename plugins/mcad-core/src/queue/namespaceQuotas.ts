// What each namespace's ResourceQuotas still allow, as one pass hands it out.
import type { Waiting } from '../appwrapper/api';
import type { PodSet, Wrapper } from '../appwrapper/model';
import {
  hasPodEnded,
  memoizeByObject,
  ONE,
  type Pod,
  type PodSpec,
  type ResourceQuota,
} from '../kube';
import {
  addResources,
  podLimits,
  podRequests,
  raiseResources,
  readResources,
  type Resources,
} from '../placement';
import { exists, podsToCome } from './promises';
import { covers, requestsOfPod } from './room';
import { describeShortfalls, shortfallsOf } from './shortfalls';

type Pods = Pick<
  PodSet,
  'count' | 'requests' | 'limits' | 'priorityClassName' | 'hasDeadline'
>;

type Demand = Pick<Wrapper, 'namespace' | 'podSets' | 'inferred'>;

type PodsDemand = Record<'podSets' | 'inferred', readonly Pods[]>;

interface Account {
  quota: ResourceQuota;
  hard: Resources;
  left: Map<string, bigint>;
}

function isBestEffort({ requests }: Pods): boolean {
  return !requests.get('cpu') && !requests.get('memory');
}

function inPriorityScope(pods: Pods, operator: string, values: string[]) {
  const name = pods.priorityClassName;
  if (operator === 'In') return values.includes(name ?? '');
  if (operator === 'NotIn') return !values.includes(name ?? '');
  return Boolean(name) === (operator === 'Exists');
}

function isInScope({ spec }: ResourceQuota, pods: Pods): boolean {
  const scopes = [
    ...(spec?.scopes ?? []).map(scopeName => ({
      scopeName,
      operator: 'Exists',
      values: [],
    })),
    ...(spec?.scopeSelector?.matchExpressions ?? []),
  ];
  return scopes.every(({ scopeName, operator, values = [] }) => {
    const byScope: Record<string, boolean> = {
      Terminating: pods.hasDeadline,
      NotTerminating: !pods.hasDeadline,
      BestEffort: isBestEffort(pods),
      NotBestEffort: !isBestEffort(pods),
      PriorityClass: inPriorityScope(pods, operator, values),
    };
    return byScope[scopeName] ?? false;
  });
}

function chargeForOne(pods: Pods, key: string): bigint {
  if (key === 'count/pods') return ONE;
  const charge = key.startsWith('limits.')
    ? pods.limits.get(key.slice('limits.'.length))
    : pods.requests.get(key.replace(/^requests\./, ''));
  return charge ?? 0n;
}

/** What pods cost under each of a quota's own keys. */
function chargeFor(
  { quota, hard }: Pick<Account, 'quota' | 'hard'>,
  podSets: readonly Pods[],
): Resources {
  const total = new Map<string, bigint>();
  for (const pods of podSets.filter(each => isInScope(quota, each))) {
    const one = [...hard.keys()].map(k => [k, chargeForOne(pods, k)] as const);
    addResources(total, new Map(one), pods.count);
  }
  return total;
}

/** The larger of what is declared and what the templates ask for, which the API server will charge. */
function chargeForWrapper(account: Account, demand: PodsDemand): Resources {
  return raiseResources(
    new Map(chargeFor(account, demand.podSets)),
    chargeFor(account, demand.inferred),
  );
}

const podsOf = (
  spec: PodSpec,
  count: number,
  requests = podRequests(spec),
): Pods => ({
  count,
  requests,
  limits: podLimits(spec),
  priorityClassName: spec.priorityClassName,
  hasDeadline: spec.activeDeadlineSeconds !== undefined,
});

const asPodSet = memoizeByObject((pod: Pod) =>
  podsOf(pod.spec, 1, requestsOfPod(pod)),
);

/** Those that have not ended, as a quota counts them. */
export const podsAsDemand = (pods: readonly Pod[]): Pods[] =>
  pods.filter(pod => !hasPodEnded(pod)).map(asPodSet);

function openAccount(quota: ResourceQuota, live: readonly Pods[]): Account {
  const hard = readResources(quota.spec?.hard);
  // We may hear of a pod before we hear that the quota has counted it.
  const used = raiseResources(
    readResources(quota.status?.used),
    chargeFor({ quota, hard }, live),
  );
  return { quota, hard, left: addResources(new Map(hard), used, -1) };
}

/**
 * Returns the way to ask whether the ResourceQuotas' limits hold `count` pods of whichever of
 * these specs, beside those that it has said yes to. What is used now does not count.
 */
export function withinResourceQuotas(quotas: readonly ResourceQuota[]) {
  const byNamespace = Map.groupBy(quotas, each => each.metadata.namespace);
  const charged = new Map<ResourceQuota, Resources>();
  return (
    namespace: string | undefined,
    { specs, count }: { specs: PodSpec[]; count: number },
  ): boolean => {
    const totals = (byNamespace.get(namespace) ?? []).map(quota => {
      const account = { quota, hard: readResources(quota.spec?.hard) };
      const total = new Map<string, bigint>();
      for (const spec of specs)
        raiseResources(total, chargeFor(account, [podsOf(spec, count)]));
      return {
        ...account,
        total: addResources(total, charged.get(quota) ?? new Map()),
      };
    });
    if (!totals.every(({ hard, total }) => covers(hard, total))) return false;
    for (const { quota, total } of totals) charged.set(quota, total);
    return true;
  };
}

/** What each ResourceQuota has left, remembered until it or a pod of its namespace changes. */
export class NamespaceUse {
  private readonly known = new Map<string, WeakMap<ResourceQuota, Account>>();

  constructor(private readonly livePods: { get(namespace: string): Pod[] }) {}

  forget(namespace: string): void {
    this.known.delete(namespace);
  }

  accountOf(quota: ResourceQuota): Account {
    const { namespace = '' } = quota.metadata;
    const known = this.known.get(namespace) ?? new WeakMap();
    const account: Account =
      known.get(quota) ??
      openAccount(quota, this.livePods.get(namespace).map(asPodSet));
    this.known.set(namespace, known.set(quota, account));
    return { ...account, left: new Map(account.left) };
  }
}

export class NamespaceQuotas {
  private readonly quotas: Map<string, ResourceQuota[]>;
  private readonly accounts = new Map<string, Account[]>();

  constructor(
    quotas: readonly ResourceQuota[],
    private readonly use: NamespaceUse,
  ) {
    this.quotas = Map.groupBy(quotas, q => q.metadata.namespace ?? '');
  }

  /** For an admitted wrapper, whose pods that exist are counted already. */
  chargePodsToCome({ wrapper, pods }: { wrapper: Wrapper; pods: Pod[] }): void {
    if (!this.quotas.has(wrapper.namespace)) return;
    this.charge({
      namespace: wrapper.namespace,
      podSets: podsToCome(wrapper, pods, exists),
      inferred: podsToCome(wrapper, pods, exists, 'inferred'),
    });
  }

  charge(demand: Demand): void {
    for (const account of this.accountsOf(demand.namespace)) {
      addResources(account.left, chargeForWrapper(account, demand), -1);
    }
  }

  /** What each of a namespace's quotas has left, and what pods cost under it. */
  allowancesOf(namespace: string) {
    return this.accountsOf(namespace).map(account => ({
      left: new Map(account.left) as Resources,
      costOf: (demand: PodsDemand) => chargeForWrapper(account, demand),
    }));
  }

  /** The first quota that these pods would exceed. */
  obstacle(demand: Demand): Waiting | undefined {
    if (this.quotas.size === 0) return undefined;
    for (const account of this.accountsOf(demand.namespace)) {
      const charge = chargeForWrapper(account, demand);
      const quota = account.quota.metadata.name;
      const never = shortfallsOf(charge, account.hard);
      if (never.length) {
        const message = `Can never fit ResourceQuota "${quota}": needs ${describeShortfalls(never, 'allowed')}.`;
        return { reason: 'NeverFits', quota, shortfalls: never, message };
      }
      const shortfalls = shortfallsOf(charge, account.left);
      if (shortfalls.length) {
        const message = `ResourceQuota "${quota}" is used up: needs ${describeShortfalls(shortfalls, 'left')}.`;
        return { reason: 'ResourceQuota', quota, shortfalls, message };
      }
    }
    return undefined;
  }

  private accountsOf(namespace: string): Account[] {
    const quotas = this.quotas.get(namespace);
    if (!quotas) return [];
    const accounts =
      this.accounts.get(namespace) ??
      quotas
        .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1))
        .map(quota => this.use.accountOf(quota));
    this.accounts.set(namespace, accounts);
    return accounts;
  }
}
