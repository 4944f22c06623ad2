// Without these checks, a missing CRD or right shows only as writes that fail for ever.
import {
  backoffDelay,
  isApiError,
  type ResourceAttributes,
  type Discovery,
  type KubeClient,
} from '@mcad/kube';
import { apiVersionOf, type ResourceType } from '@mcad/core';
import type { Logger } from 'pino';
import { pause } from './signals';

export interface Requirements {
  /** Each with its status subresource. */
  crds: ResourceType[];
  crdsWithoutStatus?: ResourceType[];
  rights: ResourceAttributes[];
}

/** What was applied a moment ago takes a moment to be served. */
const LOOKS_BEFORE_GIVING_UP = 4;
const BETWEEN_LOOKS_MS = 500;

/** The rights to use each of these verbs on one type. */
export function rightsTo(
  verbs: string[],
  { group, plural }: Pick<ResourceType, 'group' | 'plural'>,
  where: Pick<ResourceAttributes, 'subresource' | 'namespace' | 'name'> = {},
): ResourceAttributes[] {
  return verbs.map(verb => ({ verb, group, resource: plural, ...where }));
}

function describeAccess(access: ResourceAttributes): string {
  const { verb, group, resource, subresource, namespace } = access;
  return [
    `${verb} ${resource}`,
    subresource && `/${subresource}`,
    group && ` (${group})`,
    namespace && ` in the namespace ${namespace}`,
  ]
    .filter(Boolean)
    .join('');
}

/** Names each of these rights that we lack. */
export async function missingRights(
  client: KubeClient,
  rights: ResourceAttributes[],
): Promise<string[]> {
  const allowed = await Promise.all(rights.map(right => client.can(right)));
  return [...new Set(rights.filter((_, i) => !allowed[i]).map(describeAccess))];
}

async function faultOfCrd(
  discovery: Discovery,
  type: ResourceType,
  needsStatus: boolean,
) {
  const apiVersion = apiVersionOf(type);
  const crd = `the CRD ${type.plural}.${type.group}`;
  if (!(await discovery.resolve(apiVersion, type.kind))) {
    return [`${crd} is missing, or does not serve ${type.version}`];
  }
  if (!needsStatus) return [];
  const hasStatus = await discovery.hasSubresource(type, 'status');
  return hasStatus ? [] : [`${crd} has no status subresource`];
}

interface Checker {
  client: KubeClient;
  discovery: Discovery;
  log: Logger;
}

async function findMissing(
  { client, discovery }: Checker,
  { crds, crdsWithoutStatus = [], rights }: Requirements,
): Promise<string[]> {
  const faults = await Promise.all(
    [...crds, ...crdsWithoutStatus].map(crd =>
      faultOfCrd(discovery, crd, crds.includes(crd)),
    ),
  );
  const lacking = await missingRights(client, rights);
  return [
    ...faults.flat(),
    ...lacking.map(right => `the controller may not ${right}`),
  ];
}

/** Names what is missing. It waits for an API server that is away, until `stop`. */
export async function preflight(
  checker: Checker,
  requirements: Requirements,
  stop: AbortSignal,
): Promise<string[]> {
  let looks = 0;
  let failures = 0;
  while (!stop.aborted) {
    try {
      const missing = await findMissing(checker, requirements);
      looks += 1;
      if (!missing.length || looks >= LOOKS_BEFORE_GIVING_UP) return missing;
      await pause(BETWEEN_LOOKS_MS, stop);
    } catch (error) {
      if (!isApiError(error) || !error.passing) throw error;
      checker.log.warn({ error: error.message }, 'waiting for the API server');
      await pause(backoffDelay(failures++, error, { maxMs: 5000 }), stop);
    }
  }
  return [];
}
