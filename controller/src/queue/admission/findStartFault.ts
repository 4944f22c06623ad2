// The requests of one check. They store nothing.
import {
  namespacedType,
  planStartCheck,
  type DryRun,
  type KubeObject,
  type PodReference,
  type ResourceType,
  type StartFault,
  type Wrapper,
  type WrapperObservation,
} from '@mcad/core';
import {
  isApiError,
  VOLUME_CLAIMS,
  type ApiError,
  type Discovery,
  type KubeClient,
} from '@mcad/kube';
import { createItem } from '../wrappers/createItem';

/** The cluster on which a wrapper would start. */
export interface CheckedCluster {
  client: KubeClient;
  discovery: Discovery;
  isMember: boolean;
}

const TYPES = {
  ConfigMap: namespacedType('v1', 'ConfigMap', 'configmaps'),
  Secret: namespacedType('v1', 'Secret', 'secrets'),
  PersistentVolumeClaim: VOLUME_CLAIMS,
};
const SMALLEST_CLAIM = {
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage: '1' } },
};
const AT_ONCE = 4;

/** The first fault in the order of the list, with no request after it but those that were under way. */
async function firstFault<Each>(
  list: Each[],
  faultOf: (each: Each) => Promise<StartFault | undefined>,
) {
  for (let at = 0; at < list.length; at += AT_ONCE) {
    const faults = await Promise.all(list.slice(at, at + AT_ONCE).map(faultOf));
    const fault = faults.find(Boolean);
    if (fault) return fault;
  }
  return undefined;
}

/** A hub may create these on a member and read none. A dry run passes only where the name is free. */
async function lackOnMember(
  client: KubeClient,
  namespace: string,
  { kind, name }: PodReference,
) {
  const spec = kind === 'PersistentVolumeClaim' ? SMALLEST_CLAIM : undefined;
  const stub = { apiVersion: 'v1', kind, metadata: { name }, spec };
  const options = { dryRun: true, metadataOnly: true };
  await client.create(TYPES[kind], namespace, stub, options);
  return 'does not exist';
}

async function lackHere(
  client: KubeClient,
  namespace: string,
  { kind, name, keys }: PodReference,
) {
  const readsKeys = kind === 'ConfigMap' && keys.length > 0;
  const found = await client.find<
    KubeObject & { data?: object; binaryData?: object }
  >(TYPES[kind], { namespace, name }, { metadataOnly: !readsKeys });
  if (!found) return 'does not exist';
  if (kind === 'PersistentVolumeClaim' && found.metadata.deletionTimestamp)
    return 'is being deleted';
  const entries = { ...found.data, ...found.binaryData };
  const key = readsKeys && keys.find(each => !Object.hasOwn(entries, each));
  return key ? `has no key "${key}"` : undefined;
}

const lacking = ({ kind, name }: PodReference, lack: string): StartFault => ({
  cause: `the ${kind} "${name}", which its pods need, ${lack}`,
  isMissing: true,
});

async function faultOfReference(
  { client, isMember }: CheckedCluster,
  namespace: string,
  reference: PodReference,
): Promise<StartFault | undefined> {
  const ask = isMember ? lackOnMember : lackHere;
  const lack = await ask(client, namespace, reference).catch(error => {
    // What we may not ask about is not held against the wrapper.
    if (!isApiError(error) || error.passing) throw error;
    return undefined;
  });
  return lack ? lacking(reference, lack) : undefined;
}

/** Whether a refusal says nothing of how the real run would fare. */
function isHarmless(error: ApiError, run: DryRun, isMember: boolean): boolean {
  const { manifest, pod } = run;
  switch (error.ground) {
    case 'NoDryRun':
      return true;
    // The queue itself counts pods against a ResourceQuota, which the server checks last.
    case 'OverQuota':
      return manifest.kind === 'Pod';
    // Another account will create it.
    case 'NoRight':
      return isMember || pod !== undefined;
    default:
      return pod === 'partial' && error.causes.some(({ field }) => field);
  }
}

/** Another wrapper may have made the very same object. A hub cannot read it to tell. */
async function isThereToShare(
  { client, isMember }: CheckedCluster,
  type: ResourceType,
  { manifest, canUse }: DryRun,
  { kind, ground }: ApiError,
): Promise<boolean> {
  if (!canUse || (kind !== 'AlreadyExists' && ground !== 'OverQuota'))
    return false;
  if (isMember) return true;
  const { name = '', namespace } = manifest.metadata ?? {};
  const found = await client.find<KubeObject>(
    type,
    { name, namespace },
    { metadataOnly: true },
  );
  return !!found && canUse(found);
}

async function faultOfDryRun(
  cluster: CheckedCluster,
  run: DryRun,
): Promise<StartFault | undefined> {
  const { client, discovery, isMember } = cluster;
  const { manifest, written, cannot } = run;
  const type = await discovery.resolve(manifest.apiVersion, manifest.kind);
  if (!type) return { cause: `${cannot}: the cluster does not serve its kind` };
  try {
    const options = { manifest, written, dryRun: true, metadataOnly: true };
    const answer = await createItem(client, type, options);
    return 'typos' in answer
      ? { cause: `${cannot}: ${answer.typos}`, isTypo: true }
      : undefined;
  } catch (error) {
    if (!isApiError(error) || error.passing || error.kind === 'Conflict')
      throw error;
    if (isHarmless(error, run, isMember)) return undefined;
    if (await isThereToShare(cluster, type, run, error)) return undefined;
    // The server makes up a new name for each such pod, and a status is written only when its cause changes.
    const said = run.pod
      ? error.message.replace(/^pods? "[^"]*" is \w+: /i, '')
      : error.message;
    return { cause: `${cannot}: ${said}` };
  }
}

/** Undefined when nothing is in its way. Rejects when the server gave no answer to go by. */
export async function findStartFault(
  cluster: CheckedCluster,
  wrapper: Wrapper,
  settings: WrapperObservation['settings'],
): Promise<StartFault | undefined> {
  const { lack, references, dryRuns } = planStartCheck(wrapper, settings);
  if (lack) return lacking(lack.reference, `has no key "${lack.key}"`);
  return (
    (await firstFault(references, each =>
      faultOfReference(cluster, wrapper.namespace, each),
    )) ?? firstFault(dryRuns, each => faultOfDryRun(cluster, each))
  );
}
