import { pagePaths } from '@mcad/common';
import {
  FINAL_STAGES,
  stateOf,
  trueCondition,
  viewWrapper,
  type AppWrapper,
  type ExtendedDaemonSet,
} from '@mcad/core';
import type { Sighting } from '../clusters/Observer';
import { scrub } from '../redaction/scrub';
import { rolloutSecrets } from '../rollouts/rolloutKind';
import { wrapperSecrets } from '../wrappers/wrapperKind';

/** Something that a namespace's owners are told of. */
export interface Incident {
  /** Made of what the cluster stores, so that every replica and every restart gives the same. */
  id: string;
  time: string;
  namespace: string;
  topic: 'wrapper-failed' | 'canary-paused' | 'canary-failed';
  title: string;
  message: string;
  /** Below the plugin's root page. */
  path: string;
}

function wrapperIncidents(cluster: string, object: AppWrapper): Incident[] {
  if (stateOf(object) !== 'Failed') return [];
  const view = viewWrapper(object, undefined, { seesQuota: () => false });
  if (!FINAL_STAGES.includes(view.stage)) return [];
  const what =
    view.stage === 'Failed' ? 'failed' : 'ended with an unknown outcome';
  const { uid, name, namespace, group, attempts, finishedAt } = view;
  const incident: Incident = {
    id: `${uid}/failed/${attempts}/${finishedAt ?? ''}`,
    time: finishedAt ?? view.history.at(-1)?.time ?? view.createdAt,
    namespace,
    topic: 'wrapper-failed',
    title: `The wrapper ${namespace}/${name} ${what} in ${cluster}`,
    message: view.message,
    path: pagePaths.wrapper({ cluster, namespace, name, group }),
  };
  return [scrub(incident, wrapperSecrets(object))];
}

function rolloutIncidents(
  cluster: string,
  object: ExtendedDaemonSet,
): Incident[] {
  const { uid, name, namespace = '' } = object.metadata;
  const { revisions = [], conditions, canary } = object.status ?? {};
  const incident = (
    what: 'paused' | 'failed',
    revision: number | undefined,
    time: string,
    message = '',
  ): Incident => ({
    id: `${uid}/${what}/${revision}/${time}`,
    time,
    namespace,
    topic: `canary-${what}`,
    title: `The canary of ${namespace}/${name} ${what} in ${cluster}`,
    message,
    path: pagePaths.rollout({ cluster, namespace, name }),
  });
  const incidents = revisions.flatMap(({ number, failure }) =>
    failure ? [incident('failed', number, failure.time, failure.message)] : [],
  );
  const pause = trueCondition(conditions, 'Canary-Paused');
  if (canary && pause?.lastTransitionTime) {
    incidents.push(
      incident(
        'paused',
        canary.revision,
        pause.lastTransitionTime,
        pause.message,
      ),
    );
  }
  return scrub(incidents, rolloutSecrets(object));
}

/** The failures and pauses that an object's status records. */
export function incidentsOf(cluster: string, sighting: Sighting): Incident[] {
  return 'wrapper' in sighting
    ? wrapperIncidents(cluster, sighting.wrapper)
    : rolloutIncidents(cluster, sighting.rollout);
}
