const core = { group: '', version: 'v1', namespaced: true };

export const PODS = { ...core, kind: 'Pod', plural: 'pods' };
export const JOBS = { ...core, group: 'batch', kind: 'Job', plural: 'jobs' };
export const NODES = {
  ...core,
  kind: 'Node',
  plural: 'nodes',
  namespaced: false,
};
