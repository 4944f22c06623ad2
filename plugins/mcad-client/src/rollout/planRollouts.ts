import {
  EXTENDED_DAEMON_SETS,
  planRollout,
  ROLLOUT_SETTINGS,
  slimNode,
  validateRollout,
  type ExtendedDaemonsetSetting,
  type Manifest,
  type RolloutPlan,
} from '@mcad/core';
import { isApiError, NODES, type KubeClient } from '@mcad/kube';
import { ActionRefused } from '../actions/ActionRefused';
import { ManifestError, type SourcedManifest } from '../files';
import { getDaemonSet, readReplicaSets, readWork } from './findRollout';

const NO_WRAPPERS =
  'You may not list AppWrappers in all namespaces, so their ends are not known, and among busy nodes the controller may pick others.';

/** Where manifests that name no namespace go. */
export interface RolloutPlanOptions {
  defaultNamespace: string;
  /** One that was asked for. A manifest that names another is refused. */
  namespace?: string;
}

function checked(source: SourcedManifest, options: RolloutPlanOptions) {
  const { metadata, spec } = source.manifest as Manifest;
  const refuse = (field: string, cause: string, fix: string) => {
    const path = field
      .split(/[.[\]]+/)
      .filter(Boolean)
      .map(step => (/^\d+$/.test(step) ? Number(step) : step));
    return new ManifestError(source.file, {
      line: source.lineOf(path),
      cause: `${field}: ${cause}`,
      fix,
    });
  };
  const name = metadata?.name;
  if (!name) throw refuse('metadata.name', 'is missing', 'Give it a name.');
  const namespace = metadata.namespace ?? options.defaultNamespace;
  if (namespace !== (options.namespace ?? namespace)) {
    throw refuse(
      'metadata.namespace',
      `is ${namespace}, and not ${options.namespace}`,
      'Leave out -n, or change the manifest.',
    );
  }
  const manifest = { metadata: { ...metadata, name, namespace }, spec };
  const [problem] = validateRollout(manifest);
  if (!problem) return manifest;
  throw refuse(
    problem.field,
    problem.message,
    'Change it. kubectl mcad lint lists all that is wrong.',
  );
}

function explainRefusal(error: unknown): never {
  if (!isApiError(error, 'Forbidden')) throw error;
  throw new ActionRefused(
    'NotApplicable',
    `a plan takes the rights to list nodes and pods in all namespaces, and to get ExtendedDaemonSets and list their replica sets and Settings: ${error.message}`,
  );
}

/**
 * Says what applying the ExtendedDaemonSets among these manifests would do. It only reads.
 *
 * @throws ManifestError if there is none, or one is invalid.
 */
export async function planRollouts(
  client: KubeClient,
  sources: readonly SourcedManifest[],
  options: RolloutPlanOptions,
): Promise<RolloutPlan[]> {
  const manifests = sources
    .filter(({ manifest }) => manifest.kind === EXTENDED_DAEMON_SETS.kind)
    .map(source => checked(source, options));
  if (!manifests.length) {
    throw new ManifestError([...new Set(sources.map(s => s.file))].join(', '), {
      cause: 'there is no ExtendedDaemonSet in it',
      fix: 'Give the manifest that you would apply. For a DaemonSet, see kubectl mcad canary adopt.',
    });
  }
  const [nodes, { pods, wrappers }] = await Promise.all([
    client.listAs(NODES, {}, slimNode),
    readWork(client),
  ]).catch(explainRefusal);
  const planOne = async (manifest: (typeof manifests)[number]) => {
    const { namespace, name } = manifest.metadata;
    const stored = await getDaemonSet(client, { namespace, name });
    const [replicaSets, { items: settings }] = await Promise.all([
      readReplicaSets(client, { namespace }),
      client.list<ExtendedDaemonsetSetting>(ROLLOUT_SETTINGS, { namespace }),
    ]);
    const work = { pods, wrappers: wrappers ?? [] };
    const cluster = { nodes: nodes.items, pods, replicaSets, settings, work };
    const plan = planRollout({ manifest, stored, ...cluster }, Date.now());
    if (!wrappers && plan.busy.length) plan.warnings.push(NO_WRAPPERS);
    return plan;
  };
  return Promise.all(manifests.map(planOne)).catch(explainRefusal);
}
