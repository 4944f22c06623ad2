import {
  EXTENDED_DAEMON_SETS,
  memoizeByObject,
  type ExtendedDaemonSet,
} from '@mcad/core';
import type { Kind } from '../http/locate';
import { secretsIn } from '../redaction/scrub';

/** Where roll-outs are kept. */
export const ROLLOUT: Kind<ExtendedDaemonSet> = {
  noun: 'roll-out',
  type: EXTENDED_DAEMON_SETS,
  half: 'rollouts',
  cacheOf: link => link.rollouts.rollouts,
};

type Templated = { spec: { template: unknown } };

const templateSecrets = memoizeByObject(({ spec }: Templated) =>
  secretsIn([spec.template]),
);

/** What no message about a roll-out may hold: the secrets of its template and its revisions'. */
export function rolloutSecrets(...objects: Templated[]): string[] {
  return [...new Set(objects.flatMap(templateSecrets))].sort(
    (a, b) => b.length - a.length,
  );
}
