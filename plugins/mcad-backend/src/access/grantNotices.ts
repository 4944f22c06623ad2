import type { PortalNotice } from '@mcad/common';
import { PRIVILEGES, privilegeOf } from './configuredGrants';
import type { Grant } from './Grant';
import type { GrantPlace } from './Places';

const EITHER = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** Says which whole parts of a page are closed for want of a grant. A single button says so itself. */
export function grantNotices(
  grants: Grant[],
  place: GrantPlace,
): PortalNotice[] {
  const byPrivilege = Map.groupBy(grants, ({ basis }) =>
    privilegeOf(basis.permission),
  );
  const missing = PRIVILEGES.filter(privilege =>
    byPrivilege.get(privilege)?.every(grant => !grant.isGiven(place)),
  );
  const [first] = grants;
  if (!first || !missing.length) return [];
  const message = first.basis.denials.noGrant(EITHER.format(missing), place);
  return [{ reason: 'NoGrant', message }];
}
