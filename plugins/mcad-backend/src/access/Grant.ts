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
import type { PortalAccess, McadPermission } from '@mcad/common';
import type { Owners } from './Owners';
import type { GrantPlace, Places } from './Places';
import type { Denials } from './Denials';
import { scopeOf, type Scope, type ScopeQuery } from './rules';

/** What it takes to apply a policy's conditions. */
export interface Rulebook {
  owners: Owners;
  ruleset: PermissionRuleset<Scope, ScopeQuery>;
}

/** What one caller's one permission rests on. */
export interface GrantBasis {
  permission: McadPermission;
  /** The policy's answer. */
  decision: PolicyDecision;
  /** Where `mcad.grants` gives it. Undefined when it takes no grant. */
  given?: Places[];
  denials: Denials;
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
    readonly basis: GrantBasis,
  ) {}

  /** Whether it holds in a place. */
  covers(place: GrantPlace): boolean {
    return this.isGiven(place) && this.policyAllows(place);
  }

  /** Whether it holds for a cluster, or for a namespace in it that a rule or an owner names. */
  reaches(cluster: string): boolean {
    const { decision } = this.basis;
    if (decision.result !== AuthorizeResult.CONDITIONAL)
      return this.covers({ cluster });
    const { owners, ruleset } = this.rulebook;
    const query = createConditionTransformer(ruleset)(decision.conditions);
    return [
      undefined,
      ...namespacesNamed(query),
      ...owners.namespacesIn(cluster),
    ].some(namespace => this.covers({ cluster, namespace }));
  }

  /** Whether the configuration gives it in a place, or with none, anywhere. */
  isGiven(place?: GrantPlace): boolean {
    return this.basis.given?.some(each => !place || each.has(place)) ?? true;
  }

  /** Whether it holds in a place, or with none, may hold somewhere; and why not. */
  access(place?: GrantPlace): PortalAccess {
    const { permission, decision, denials } = this.basis;
    if (!this.isGiven(place)) {
      const reason = denials.noGrant(permission.name, place);
      return { allowed: false, reason };
    }
    const allowed = place
      ? this.policyAllows(place)
      : decision.result !== AuthorizeResult.DENY;
    return allowed
      ? { allowed }
      : { allowed, reason: denials.denied(permission.name, place) };
  }

  /** Throws unless it has {@link Grant.access}. */
  demand(place?: GrantPlace): void {
    const { allowed, reason } = this.access(place);
    if (!allowed) throw new NotAllowedError(reason);
  }

  private policyAllows({ cluster, namespace }: GrantPlace): boolean {
    const key = `${namespace ?? ''}/${cluster}`;
    let answer = this.answers.get(key);
    if (answer === undefined) {
      const { owners, ruleset } = this.rulebook;
      const scope = scopeOf(owners, cluster, namespace);
      answer = createConditionAuthorizer(ruleset)(this.basis.decision, scope);
      this.answers.set(key, answer);
    }
    return answer;
  }
}
