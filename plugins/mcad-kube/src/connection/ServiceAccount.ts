import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { ConfigError } from './ConfigError';
import type { Connection, Environment } from './Connection';
import { readIfPresent, readRequired } from './files';
import { checkAuthority } from './pem';
import { proxyFromEnvironment } from './proxy';
import { readBearer, storedCredentials } from './storedCredentials';

const MOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** The service account of the pod that we run in. */
export class ServiceAccount {
  /** Undefined outside a pod. */
  static find(env: Environment, directory = MOUNT): ServiceAccount | undefined {
    const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } =
      env;
    if (!host || !port) return undefined;
    const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
    return new ServiceAccount(server, directory, env);
  }

  private constructor(
    private readonly server: string,
    private readonly directory: string,
    private readonly env: Environment,
  ) {}

  async namespace(): Promise<string | undefined> {
    const file = join(this.directory, 'namespace');
    return (await readIfPresent(file, "the pod's namespace in"))?.trim();
  }

  async connect(): Promise<Omit<Connection, 'namespace'>> {
    if (!URL.canParse(this.server)) {
      throw new ConfigError(
        `KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT give ${this.server}, which is not a URL`,
      );
    }
    const credentials = await storedCredentials(async () => ({
      authorization: await readBearer(join(this.directory, 'token')),
    }));
    const caFile = join(this.directory, 'ca.crt');
    const ca = await readRequired(caFile, "the cluster's authority");
    checkAuthority(ca, caFile);
    return {
      server: this.server,
      inCluster: true,
      trust: { ca },
      proxyUrl: proxyFromEnvironment(this.server, this.env),
      credentials,
    };
  }
}
