// Stored objects as the queue's rules see them.
import { POD_SET_LABEL, WRAPPER_UID_LABEL } from '../appwrapper/api';

export const GPU = 'nvidia.com/gpu';
export const NOW = Date.parse('2026-03-01T12:00:00Z');

export const meta = (name, more = {}) => ({
  name,
  namespace: 'team',
  uid: `uid-${name}`,
  resourceVersion: '1',
  generation: 1,
  creationTimestamp: '2026-03-01T11:00:00Z',
  ...more,
});

export function node(
  name,
  allocatable,
  { labels = {}, ready = true, ...spec } = {},
) {
  return {
    metadata: meta(name, { namespace: undefined, labels }),
    spec,
    status: {
      allocatable: { pods: 110, ...allocatable },
      conditions: [{ type: 'Ready', status: ready ? 'True' : 'Unknown' }],
    },
  };
}

export const template = (requests = {}, spec = {}) => ({
  spec: { containers: [{ name: 'main', resources: { requests } }], ...spec },
});

export const manifest = (apiVersion, kind, name, rest = {}) => ({
  apiVersion,
  kind,
  metadata: { name },
  ...rest,
});

export const job = (
  name,
  requests,
  { parallelism = 1, completions = undefined, ...spec } = {},
) =>
  manifest('batch/v1', 'Job', name, {
    spec: { parallelism, completions, template: template(requests, spec) },
  });

export function wrapper(
  name,
  items,
  { status = undefined, metadata = {}, ...spec } = {},
) {
  const GenericItems = items.map(item =>
    item.kind ? { generictemplate: item } : item,
  );
  return {
    metadata: meta(name, metadata),
    spec: { resources: { GenericItems }, ...spec },
    status,
  };
}

/** The same wrapper once all its items exist. */
export function deployed(object, record = {}) {
  const { resources, components } = object.spec;
  const items = (resources?.GenericItems ?? components)
    .map(entry => entry.generictemplate ?? entry.template)
    .map(({ apiVersion, kind, metadata: { name } }) => ({
      apiVersion,
      kind,
      name,
      uid: `uid-item-${name}`,
    }));
  const admittedAt = new Date(NOW).toISOString();
  const mcad = { phase: 'Running', attempts: 1, admittedAt, items, ...record };
  return { ...object, status: { state: 'Running', mcad } };
}

export function pod(
  name,
  requests,
  {
    on = undefined,
    phase = 'Running',
    of = undefined,
    set = '0-0',
    ...metadata
  } = {},
) {
  const labels = of && {
    [WRAPPER_UID_LABEL]: `uid-${of}`,
    [POD_SET_LABEL]: set,
  };
  return {
    metadata: meta(name, { labels, ...metadata }),
    spec: template(requests, { nodeName: on }).spec,
    status: { phase },
  };
}

/** A v1beta2 wrapper. An entry is a manifest, or a whole component. */
export function v1beta2(
  name,
  entries,
  { status = undefined, annotations = {}, ...spec } = {},
) {
  const components = entries.map(each =>
    each.kind ? { template: each } : each,
  );
  return {
    metadata: meta(name, { annotations }),
    spec: { components, ...spec },
    status,
  };
}
