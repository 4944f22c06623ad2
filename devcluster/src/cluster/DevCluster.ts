import { NAMESPACES, type KubeClient } from '@mcad/client';
import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { ControlPlane } from '../controlPlane/ControlPlane';
import type {
  KubeconfigIdentity,
  Kubeconfigs,
} from '../controlPlane/Kubeconfigs';
import type { Operators } from '../operators/Operators';
import type { SupervisedProcess } from '../processes/SupervisedProcess';
import type {
  CommandResult,
  SpawnOptions,
  Supervisor,
} from '../processes/Supervisor';
import type { Simulator } from '../simulator/Simulator';
import {
  MARKER,
  type AuditEvent,
  type AuditFilter,
  type AuditLog,
} from './AuditLog';
import {
  apiServerIsReady,
  crdsAreEstablished,
  namespaceTakesPods,
} from './readiness';
import { SimulatedNodes } from './SimulatedNodes';

/** What a cluster is made of. */
export interface ClusterParts {
  directory: string;
  kubeconfig: string;
  client: KubeClient;
  supervisor: Supervisor;
  controlPlane: ControlPlane;
  kubeconfigs: Kubeconfigs;
  simulator: Simulator;
  operators?: Operators;
  auditLog: AuditLog;
}

/** What to give kubectl besides its arguments. */
export interface KubectlOptions {
  /** Its standard input. */
  input?: string;
  /** The admin's by default. */
  kubeconfig?: string;
}

const API_SERVER = 'kube-apiserver';
const TOKEN_SECONDS = 365 * 86_400;

/** A running control plane with simulated nodes. `startDevCluster` makes one. */
export class DevCluster {
  /** Holds the logs, kubeconfigs and certificates. */
  readonly directory: string;
  /** The path of the admin's kubeconfig. */
  readonly kubeconfig: string;
  /** The API server's URL. */
  readonly server: string;
  /** The admin's client. */
  readonly client: KubeClient;
  readonly nodes: SimulatedNodes;
  /** For what reaches below the API server: restarts of etcd, and its history. */
  readonly controlPlane: ControlPlane;
  /** Resolves, with the end of its log, if a component dies. */
  readonly failed: Promise<Error>;
  private stopping?: Promise<void>;

  constructor(private readonly parts: ClusterParts) {
    const { client, controlPlane, simulator } = parts;
    this.directory = parts.directory;
    this.kubeconfig = parts.kubeconfig;
    this.server = controlPlane.server;
    this.client = client;
    this.nodes = new SimulatedNodes(client, simulator, controlPlane);
    this.controlPlane = controlPlane;
    this.failed = controlPlane.failed;
  }

  /** The path of a new kubeconfig for any user, who has only the rights that RBAC gives them. */
  kubeconfigFor(identity: KubeconfigIdentity): Promise<string> {
    return this.parts.kubeconfigs.withCertificate(identity);
  }

  /** The path of a new kubeconfig with a real token of an existing service account. */
  async kubeconfigForServiceAccount(
    namespace: string,
    name: string,
  ): Promise<string> {
    const { status } = await this.client.request<{ status: { token: string } }>(
      {
        method: 'POST',
        path: `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`,
        body: { spec: { expirationSeconds: TOKEN_SECONDS } },
      },
    );
    const user = `system:serviceaccount:${namespace}:${name}`;
    return this.parts.kubeconfigs.withToken({ user, namespace }, status.token);
  }

  /** Runs kubectl, or one of its plugins, without the user's own cache and preferences. */
  kubectl(
    args: readonly string[],
    { input, kubeconfig = this.kubeconfig }: KubectlOptions = {},
  ): Promise<CommandResult> {
    // Variables and not flags, which kubectl refuses before a plugin's name.
    const env = {
      KUBECONFIG: kubeconfig,
      KUBECACHEDIR: join(this.directory, 'kubectl-cache'),
      KUBERC: 'off',
    };
    return this.parts.supervisor.run('kubectl', args, { env, input });
  }

  /** Applies a file or objects server-side as the admin, and waits for any CRDs among them. */
  async apply(source: string | object | readonly object[]): Promise<void> {
    const isFile = typeof source === 'string';
    const list = { apiVersion: 'v1', kind: 'List', items: [source].flat() };
    // A server-side apply refuses unknown fields anyway, and kubectl's own check fetches all of OpenAPI.
    const flags = ['--server-side', '--validate=false'];
    const { code, stdout, stderr } = await this.kubectl(
      ['apply', ...flags, '--filename', isFile ? source : '-'],
      { input: isFile ? undefined : JSON.stringify(list) },
    );
    if (code !== 0) throw new Error(`kubectl apply failed: ${stderr.trim()}`);
    if (!stdout.includes('customresourcedefinition.')) return;
    await this.parts.controlPlane.waitFor(API_SERVER, 'serve the CRDs', () =>
      crdsAreEstablished(this.client),
    );
  }

  /** Creates a namespace, and returns when it takes pods. */
  async createNamespace(name: string): Promise<void> {
    await this.client.create(NAMESPACES, undefined, { metadata: { name } });
    await this.parts.controlPlane.waitFor(
      'kube-controller-manager',
      `prepare the namespace ${name}`,
      () => namespaceTakesPods(this.client, name),
    );
  }

  /** Stops the API server: abruptly, or with `SIGTERM` in good order. etcd keeps the data. */
  stopApiServer(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    return this.parts.controlPlane.stopApiServer(signal);
  }

  /** Starts it again on the same port, and returns when it is ready and the nodes are back. */
  async startApiServer(): Promise<void> {
    const { controlPlane, simulator } = this.parts;
    if (!controlPlane.runs(API_SERVER)) await controlPlane.startApiServer();
    await controlPlane.waitFor(API_SERVER, 'become ready', async () => {
      await apiServerIsReady(this.client);
      assert(simulator.connected, 'the nodes cannot watch it');
    });
  }

  /** The requests answered before this call. A watch counts from when it opens. */
  async audit(filter?: AuditFilter): Promise<AuditEvent[]> {
    const { controlPlane, auditLog } = this.parts;
    if (controlPlane.runs(API_SERVER)) {
      const path = `${MARKER}${randomUUID()}`;
      await this.client.request({ method: 'GET', path });
      await controlPlane.waitFor(API_SERVER, 'write its audit log', () =>
        assert(auditLog.hasMarker(path), `${path} is missing`),
      );
    }
    return auditLog.read(filter);
  }

  /** Starts a program that ends with the cluster at the latest. Its `KUBECONFIG` is the admin's. */
  spawn(
    name: string,
    command: string,
    args: readonly string[] = [],
    { env }: SpawnOptions = {},
  ): SupervisedProcess {
    return this.parts.supervisor.spawn(name, command, args, {
      env: { KUBECONFIG: this.kubeconfig, ...env },
    });
  }

  /** Ends every process and removes the temporary files. Then it throws if a component had died. */
  stop(): Promise<void> {
    this.stopping ??= this.stopOnce();
    return this.stopping;
  }

  private async stopOnce(): Promise<void> {
    const { controlPlane, simulator, operators, supervisor } = this.parts;
    controlPlane.expectExits();
    try {
      await Promise.all([
        simulator.stop(),
        operators?.stop(),
        this.client.close(),
      ]);
    } finally {
      await supervisor.stop();
    }
    controlPlane.checkHealth();
  }
}
