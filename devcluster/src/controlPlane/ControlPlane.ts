import { totalmem } from 'node:os';
import { eventually } from '../eventually';
import { freePort, LOOPBACK, startListening } from '../processes/ports';
import type { SupervisedProcess } from '../processes/SupervisedProcess';
import type { Supervisor } from '../processes/Supervisor';
import type { ControlPlaneFiles } from './files';
import {
  apiServerFlags,
  controllerManagerFlags,
  etcdFlags,
  schedulerFlags,
  type EtcdUrls,
  type FeatureOptions,
  type StorageOptions,
} from './flags';

/** What the components run on. */
export interface ControlPlaneOptions extends FeatureOptions {
  supervisor: Supervisor;
  files: ControlPlaneFiles;
  /** A directory for state that goes with the cluster. */
  scratch: string;
  storage?: StorageOptions;
}

const API_SERVER_LISTENS = /Serving securely on/;
// Collecting garbage less often shortens the start a little. Unbounded, 50,000 jobs would take all memory.
const GO_RUNTIME = { GOGC: '300', GOMEMLIMIT: `${Math.floor(totalmem() / 2)}` };

/** The four real components, and whether any of them has died. */
export class ControlPlane {
  /** Resolves, with the end of its log, when a component ends that was not asked to. */
  readonly failed: Promise<Error>;
  private readonly health = new AbortController();
  private readonly components = new Map<string, SupervisedProcess>();
  private etcdUrls?: EtcdUrls;
  private port?: number;

  constructor(private readonly options: ControlPlaneOptions) {
    const { signal } = this.health;
    this.failed = new Promise(resolve =>
      signal.addEventListener('abort', () => resolve(signal.reason)),
    );
  }

  /** The API server's URL. */
  get server(): string {
    return `https://${LOOPBACK}:${this.port}`;
  }

  /** etcd's URL for clients. */
  get etcdUrl(): string {
    return this.etcdUrls?.clientUrl ?? '';
  }

  get storage(): StorageOptions {
    return this.options.storage ?? {};
  }

  /** Whether a component has been started and not stopped. */
  runs(name: string): boolean {
    return this.components.has(name);
  }

  /** Returns when it serves. It keeps its data, and the ports that it first got. */
  async startEtcd(): Promise<void> {
    const kept = this.etcdUrls;
    const url = async () => `http://${LOOPBACK}:${await freePort()}`;
    const etcd = await startListening(async () => {
      this.etcdUrls = kept ?? { clientUrl: await url(), peerUrl: await url() };
      const flags = etcdFlags(
        this.options.scratch,
        this.etcdUrls,
        this.storage,
      );
      return this.spawn('etcd', flags);
    }, /serving client traffic/);
    this.watch(etcd);
  }

  /** Kills etcd under the running API server, and returns when the process has gone. */
  async stopEtcd(): Promise<void> {
    if (!this.storage.durable) {
      throw new Error(
        'etcd would lose writes: start the cluster with storage: { durable: true }',
      );
    }
    await this.stop('etcd', 'SIGKILL');
  }

  /** Returns when it listens. It keeps the port that it first got. */
  async startApiServer(): Promise<void> {
    const kept = this.port;
    const apiServer = await startListening(async () => {
      this.port = kept ?? (await freePort());
      const flags = apiServerFlags(
        this.options.files,
        this.etcdUrl,
        this.port,
        { ...this.storage, mutatingPolicies: this.options.mutatingPolicies },
      );
      return this.spawn('kube-apiserver', flags);
    }, API_SERVER_LISTENS);
    this.watch(apiServer);
  }

  /** Returns when the process has gone. */
  stopApiServer(signal: NodeJS.Signals): Promise<void> {
    return this.stop('kube-apiserver', signal);
  }

  startScheduler(kubeconfig: string): void {
    this.watch(this.spawn('kube-scheduler', schedulerFlags(kubeconfig)));
  }

  startControllerManager(kubeconfig: string): void {
    const { files, scratch } = this.options;
    const flags = controllerManagerFlags(kubeconfig, files, scratch);
    this.watch(this.spawn('kube-controller-manager', flags));
  }

  /** Retries a check that a component should make pass. The error has that component's log. */
  async waitFor<T>(
    component: string,
    goal: string,
    check: () => T | Promise<T>,
  ): Promise<T> {
    const { signal } = this.health;
    try {
      return await eventually(check, { signal });
    } catch (error) {
      signal.throwIfAborted();
      const problem = `did not ${goal}: ${(error as Error).message}`;
      throw this.components.get(component)?.error(problem) ?? error;
    }
  }

  /** Throws if a component has died. */
  checkHealth(): void {
    this.health.signal.throwIfAborted();
  }

  /** From here on it is no failure when a component ends. */
  expectExits(): void {
    this.components.clear();
  }

  private async stop(name: string, signal: NodeJS.Signals): Promise<void> {
    const component = this.components.get(name);
    this.components.delete(name);
    component?.kill(signal);
    await component?.exited;
  }

  private spawn(name: string, flags: string[]): SupervisedProcess {
    return this.options.supervisor.spawn(name, name, flags, {
      env: GO_RUNTIME,
    });
  }

  private watch(component: SupervisedProcess): void {
    this.components.set(component.name, component);
    void component.exited.then(() => {
      if (this.components.get(component.name) !== component) return;
      this.health.abort(component.error('died'));
    });
  }
}
