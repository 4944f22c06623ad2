import {
  compareEnds,
  KEPT_LOG_LABELS,
  KEPT_LOGS,
  type KeptLogSpec,
  type KubeObject,
} from '@mcad/core';
import type { KubeClient } from '@mcad/kube';
import { sortRefusal } from '../queue/refusals';

const CAUSES = ['Failed', 'Reported', 'Deleted', 'Stopped'];

/** The logs that the controller has kept for one object. */
export interface KeptLogs {
  /** By attempt. Within one, those of containers that failed come first, earliest first. */
  logs: KeptLogSpec[];
  /** Why there are none to show, though some may exist. */
  refusal?: { reason: 'Forbidden' | 'NotInstalled'; message: string };
}

async function refusalOf(
  client: KubeClient,
  namespace: string | undefined,
  error: unknown,
): Promise<KeptLogs['refusal']> {
  const reason = await sortRefusal(client, KEPT_LOGS, error);
  const resource = `${KEPT_LOGS.plural}.${KEPT_LOGS.group}`;
  return reason === 'Forbidden'
    ? {
        reason,
        message: `You may not read the logs that are kept in the namespace ${namespace}. That takes the right to list ${resource}, which comes with the right to read pod logs in the roles view, edit, admin and mcad-log-reader.`,
      }
    : {
        reason: 'NotInstalled',
        message: `This cluster keeps no logs: it lacks the CRD ${resource}. An admin can upgrade mcad.`,
      };
}

/** The logs that are kept for the object with this UID, or for one of its attempts. */
export async function readKeptLogs(
  client: KubeClient,
  { namespace, uid }: { namespace?: string; uid: string },
  attempt?: number,
): Promise<KeptLogs> {
  const labelSelector = [
    `${KEPT_LOG_LABELS.owner}=${uid}`,
    ...(attempt === undefined ? [] : [`${KEPT_LOG_LABELS.attempt}=${attempt}`]),
  ].join(',');
  try {
    const selection = { namespace, labelSelector };
    const { items } = await client.list<KubeObject & { spec: KeptLogSpec }>(
      KEPT_LOGS,
      selection,
    );
    const logs = items
      .map(({ spec }) => spec)
      .sort(
        (a, b) =>
          a.attempt - b.attempt ||
          CAUSES.indexOf(a.cause) - CAUSES.indexOf(b.cause) ||
          (a.cause === 'Failed' ? compareEnds(a, b) : 0) ||
          a.pod.localeCompare(b.pod) ||
          a.run - b.run,
      );
    return { logs };
  } catch (error) {
    return { logs: [], refusal: await refusalOf(client, namespace, error) };
  }
}
