import assert from 'node:assert';
import { ADMISSION_POLICIES, POLICY_BINDINGS } from '@mcad/client';
import {
  POLICY_NAMES,
  policyInForceSince,
  type PolicyBinding,
} from '@mcad/core';
import type { DevCluster } from '../cluster/DevCluster';
import { eventually } from '../eventually';
import type { SupervisedProcess } from '../processes/SupervisedProcess';

export const INSTALL_YAML = 'controller/deploy/install.yaml';
/** For a cluster with `mutatingPolicies`. */
export const MUTATING_POLICY_YAML =
  'controller/deploy/mutating-policy-v1beta1.yaml';

export const CONTROLLER_USER =
  'system:serviceaccount:mcad-system:mcad-controller';

export interface RunningController {
  process: SupervisedProcess;
  metricsUrl: string;
  healthUrl: string;
}

export interface ControllerOptions {
  args?: readonly string[];
  /** By default that of its service account, with only the rights that install.yaml gives. */
  kubeconfig?: string;
  /** Added to its environment. */
  env?: NodeJS.ProcessEnv;
}

let started = 0;

export function controllerKubeconfig(cluster: DevCluster): Promise<string> {
  return cluster.kubeconfigForServiceAccount('mcad-system', 'mcad-controller');
}

/** Starts `mcad-controller` from the PATH, with its servers on free loopback ports. */
export async function spawnController(
  cluster: DevCluster,
  { args = [], kubeconfig, env }: ControllerOptions = {},
): Promise<SupervisedProcess> {
  started += 1;
  return cluster.spawn(
    `mcad-controller-${started}`,
    'mcad-controller',
    [
      `--kubeconfig=${kubeconfig ?? (await controllerKubeconfig(cluster))}`,
      '--metrics-bind-address=127.0.0.1:0',
      '--health-probe-bind-address=127.0.0.1:0',
      ...args,
    ],
    { env },
  );
}

/** As `spawnController`, and returns when it is ready. */
export async function startController(
  cluster: DevCluster,
  options: ControllerOptions = {},
): Promise<RunningController> {
  const process = await spawnController(cluster, options);
  const urlOf = async (server: string) => {
    const serving = new RegExp(`"address":"([^"]+)","msg":"serving ${server}"`);
    return `http://${(await process.waitForOutput(serving))[1]}`;
  };
  await process.waitForOutput(/"msg":"ready"/);
  return {
    process,
    metricsUrl: `${await urlOf('metrics')}/metrics`,
    healthUrl: await urlOf('health'),
  };
}

/** Returns when a wrapper created from now on counts as checked by the admission policy. */
export async function policyIsInForce({ client }: DevCluster): Promise<void> {
  const ref = { name: POLICY_NAMES.wrappers };
  const since = policyInForceSince(
    await client.get(ADMISSION_POLICIES, ref),
    await client.get<PolicyBinding>(POLICY_BINDINGS, ref),
  );
  await eventually(() => assert(Date.now() >= (since ?? Infinity)));
}
