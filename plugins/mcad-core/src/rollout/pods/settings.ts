import { matchesSelector, sameJson, type Node } from '../../kube';
import type { ExtendedDaemonsetSetting as Setting } from '../api/kinds';
import type { RolloutSettingStatus } from '../api/statusSchemas';
import { describeProblems, validateRolloutSetting } from '../api/validation';
import { groupBy, orderBy } from '../ordering';

/** A Setting with what is wrong with it, if anything. */
export interface CheckedSetting {
  setting: Setting;
  invalid?: string;
}

/** The key of the ExtendedDaemonSet that a Setting names. */
export function parentOfSetting({ metadata, spec }: Setting): string {
  return `${metadata.namespace}/${spec?.reference?.name}`;
}

/** Finds what is wrong with a Setting by itself. */
export function checkSetting(setting: Setting): CheckedSetting {
  const invalid = describeProblems(validateRolloutSetting(setting));
  return { setting, invalid: invalid || undefined };
}

/** Checks the Settings of one ExtendedDaemonSet, and puts them in the order in which they win a node. */
export function rankSettings(settings: readonly Setting[]): CheckedSetting[] {
  return orderBy(settings, ({ metadata }) => [
    metadata.creationTimestamp,
    metadata.name,
  ])
    .reverse()
    .map(checkSetting);
}

/** The Settings that select a node, in their order. */
export function settingsOn(
  node: Node,
  ranked: readonly CheckedSetting[],
): CheckedSetting[] {
  return ranked.filter(({ setting }) =>
    matchesSelector(node.metadata.labels, setting.spec?.nodeSelector),
  );
}

function errorsOf(ranked: CheckedSetting[], nodes: readonly Node[]) {
  const valid = ranked.filter(({ invalid }) => !invalid);
  const winners = new Map<Setting, string>();
  for (const node of valid.length > 1 ? nodes : []) {
    const [winner, ...losers] = settingsOn(node, valid);
    const name = winner?.setting.metadata.name ?? '';
    for (const { setting } of losers) {
      // The least name, so that the order of the nodes changes no status.
      if (name <= (winners.get(setting) ?? name)) winners.set(setting, name);
    }
  }
  return ranked.map(({ setting, invalid }) => {
    const winner = winners.get(setting);
    const conflict =
      winner && `conflict with another ExtendedDaemonsetSetting: ${winner}`;
    return { setting, error: invalid ?? conflict };
  });
}

/**
 * The statuses to write, for Settings of any namespaces. One that loses a node to a newer Setting
 * of the same ExtendedDaemonSet reports the conflict, and still applies on its other nodes.
 */
export function decideRolloutSettings(
  settings: readonly Setting[],
  nodes: readonly Node[],
): { setting: Setting; status: RolloutSettingStatus }[] {
  return [...groupBy(settings, parentOfSetting).values()]
    .flatMap(group => errorsOf(rankSettings(group), nodes))
    .map(({ setting, error }) => ({
      setting,
      status: {
        observedGeneration: setting.metadata.generation,
        status: error ? 'error' : 'valid',
        error,
      },
    }))
    .filter(({ setting, status }) => !sameJson(setting.status, status));
}
