import type { Owners } from '../access/Owners';
import { registerPermissions } from '../access/rules';

/** The plugin's own rules, with no backend to register them in. */
export function rulesetFor(owners: Owners) {
  let rules: any[];
  const registry: any = {
    addResourceType: options => ({ rules } = options),
    getPermissionRuleset: () => ({
      getRuleByName: name => rules.find(rule => rule.name === name),
    }),
  };
  return registerPermissions(registry, owners);
}
