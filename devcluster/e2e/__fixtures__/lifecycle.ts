// For tests of what becomes of a wrapper once it is admitted.
import { EVENTS, PODS } from '@mcad/client';
import { SETTING_PREFIX } from '@mcad/core/testing';
import { eventually, SIM } from '../../src';
import { job, v1beta2Wrapper, wrapper } from './wrappers';

export const NEVER_STARTS = {
  annotations: { [SIM.waiting]: 'ContainerCreating' },
};
export const HANGS = { annotations: { [SIM.hangTerminating]: 'true' } };
export const failsWith = code => ({
  annotations: { [SIM.fail]: String(code) },
});

/** A v1beta1 wrapper of one Job that needs one pod, with no pause unless it is given one. */
export function watchedJob(name, pod, requeuing, more = {}) {
  return wrapper(name, [job(name, pod)], {
    schedulingSpec: {
      minAvailable: 1,
      requeuing: { pauseTimeInSeconds: 0, ...requeuing },
      ...more,
    },
  });
}

/** The wrapper with these annotations. A bare name is one of v1beta2's settings. */
export function withSettings(object, settings) {
  const annotations = Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [
      name.includes('/') ? name : SETTING_PREFIX + name,
      String(value),
    ]),
  );
  return { ...object, metadata: { ...object.metadata, annotations } };
}

export const v1beta2Job = (name, pod = {}, settings = {}) =>
  withSettings(v1beta2Wrapper(name, [job(name, pod)]), settings);

/** Matches a status that has these conditions, each given as `Status` or `Status/Reason`. */
export function conditions(wanted) {
  const each = Object.entries(wanted).map(([type, text]) => {
    const [status, reason] = text.split('/');
    return expect.objectContaining({ type, status, ...(reason && { reason }) });
  });
  return { conditions: expect.arrayContaining(each) };
}

/** Adds nodes that only the pods with the returned rules use, so that tests can run together. */
export async function ownNodes(mcad, pool, count = 1, spec = {}) {
  for (let number = 1; number <= count; number++) {
    await mcad.cluster.nodes.add({
      name: `${pool}-${number}`,
      labels: { pool },
      taints: [{ key: pool, effect: 'NoSchedule' }],
      ...spec,
    });
  }
  return {
    nodeSelector: { pool },
    tolerations: [{ key: pool, operator: 'Exists' }],
  };
}

export const expectGone = (mcad, type, name) =>
  eventually(async () => expect(await mcad.find(type, name)).toBeUndefined());

/** Waits for an Event of a wrapper, and returns all with that reason. */
export function eventsOf(mcad, name, reason) {
  const fieldSelector = `involvedObject.kind=AppWrapper,involvedObject.name=${name},reason=${reason}`;
  return eventually(async () => {
    const { items } = await mcad.client.list(EVENTS, { fieldSelector });
    expect(items).not.toEqual([]);
    return items;
  });
}

/** As a drain does. */
export function evictPod(mcad, { metadata: { namespace, name } }) {
  return mcad.client.request({
    method: 'POST',
    path: `/api/v1/namespaces/${namespace}/${PODS.plural}/${name}/eviction`,
    body: { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } },
  });
}

export const secondsBetween = (from, to) =>
  (Date.parse(to) - Date.parse(from)) / 1000;
