import { NotAllowedError } from '@backstage/errors';
import {
  AuthorizeResult,
  type PermissionCriteria,
  type PolicyDecision,
} from '@backstage/plugin-permission-common';
import {
  createConditionAuthorizer,
  createConditionTransformer,
  isAndCriteria,
  isNotCriteria,
  isOrCriteria,
  type PermissionRuleset,
} from '@backstage/plugin-permission-node';
import type { Access } from '@mcad/common';
import type { Owners } from './Owners';
import { scopeOf, type Scope, type ScopeQuery } from './rules';

/** What it takes to apply a policy's conditions. */
export interface Rulebook {
  owners: Owners;
  ruleset: PermissionRuleset<Scope, ScopeQuery>;
}

/** A namespace in a cluster, or with none, the cluster as a whole. */
export interface Place {
  cluster: string;
  namespace?: string;
}

function namespacesNamed(query: PermissionCriteria<ScopeQuery>): string[] {
  if (isAndCriteria(query)) return query.allOf.flatMap(namespacesNamed);
  if (isOrCriteria(query)) return query.anyOf.flatMap(namespacesNamed);
  return isNotCriteria(query) ? [] : (query.namespaces ?? []);
}

/** Where one caller holds one permission. Lists, counts, signals and actions all ask this. */
export class Grant {
  private readonly answers = new Map<string, boolean>();

  constructor(
    private readonly rulebook: Rulebook,
    private readonly decision: PolicyDecision,
    /** What a refusal says. */
    private readonly refusal: string,
  ) {}

  /** Whether it holds in a place. */
  covers({ cluster, namespace }: Place): boolean {
    return this.holds(cluster, namespace);
  }

  /** Whether it holds for a cluster, or for a namespace in it that a rule or an owner names. */
  reaches(cluster: string): boolean {
    const { decision } = this;
    if (decision.result !== AuthorizeResult.CONDITIONAL)
      return this.holds(cluster);
    const { owners, ruleset } = this.rulebook;
    const query = createConditionTransformer(ruleset)(decision.conditions);
    return [
      undefined,
      ...namespacesNamed(query),
      ...owners.namespacesIn(cluster),
    ].some(namespace => this.holds(cluster, namespace));
  }

  /** Whether it holds in a place, and why not. */
  access(place: Place): Access {
    return this.covers(place)
      ? { allowed: true }
      : { allowed: false, reason: this.refusal };
  }

  /** Throws unless it holds in the place, or with none, may hold somewhere. */
  demand(place?: Place): void {
    const allowed = place
      ? this.covers(place)
      : this.decision.result !== AuthorizeResult.DENY;
    if (!allowed) throw new NotAllowedError(this.refusal);
  }

  private holds(cluster: string, namespace?: string): boolean {
    const key = `${namespace ?? ''}/${cluster}`;
    let answer = this.answers.get(key);
    if (answer === undefined) {
      const { owners, ruleset } = this.rulebook;
      const scope = scopeOf(owners, cluster, namespace);
      answer = createConditionAuthorizer(ruleset)(this.decision, scope);
      this.answers.set(key, answer);
    }
    return answer;
  }
}
