import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { clusterEndpoint } from './clusterEndpoint';
import { ConfigError } from './ConfigError';
import type { Connection, Environment } from './Connection';
import { readIfPresent } from './files';
import { holdsCertificate } from './pem';
import { storedCredentials } from './storedCredentials';

const MOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** A server and a token, as a program's own configuration gives them. */
export interface DirectOptions {
  url: string;
  token?: string;
  /** Wins over `token`, and is read again as it rotates. */
  tokenFile?: string;
  /** PEM, or base64 of PEM. */
  caData?: string;
  caFile?: string;
  skipTLSVerify?: boolean;
}

/** A connection without a kubeconfig. Throws `ConfigError`, and makes no request. */
export async function directConnection(
  options: DirectOptions,
  env: Environment = process.env,
): Promise<Connection> {
  const {
    url: server,
    token = '',
    tokenFile,
    caFile,
    skipTLSVerify = false,
  } = options;
  if (URL.parse(server)?.protocol !== 'https:')
    throw new ConfigError(`"${server}" is not an https URL`);
  let caData = caFile ? undefined : options.caData;
  if (caData?.includes('-----BEGIN '))
    caData = Buffer.from(caData).toString('base64');
  if (
    caData !== undefined &&
    !holdsCertificate(Buffer.from(caData, 'base64').toString())
  ) {
    throw new ConfigError('caData holds no PEM certificate');
  }
  return {
    credentials: await storedCredentials(tokenFile ? { tokenFile } : { token }),
    ...clusterEndpoint({ server, caFile, caData, skipTLSVerify }, env),
    namespace: 'default',
    inCluster: false,
  };
}

export const isInPod = (env: Environment) =>
  Boolean(env.KUBERNETES_SERVICE_HOST && env.KUBERNETES_SERVICE_PORT);

/** Outside a pod it is `default`. */
export function namespaceOfPod(env: Environment, directory = MOUNT): string {
  const file = join(directory, 'namespace');
  const text = isInPod(env)
    ? readIfPresent(file, "the pod's namespace in")
    : '';
  return text?.trim() || 'default';
}

/** The pod's own service account, even where there is a kubeconfig. Throws `ConfigError`. */
export async function inClusterConnection(
  env: Environment = process.env,
  directory = MOUNT,
): Promise<Connection> {
  if (!isInPod(env)) {
    throw new ConfigError(
      'this is not a pod (KUBERNETES_SERVICE_HOST and _PORT are not set)',
    );
  }
  const { KUBERNETES_SERVICE_HOST: host = '', KUBERNETES_SERVICE_PORT: port } =
    env;
  const url = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  if (!URL.canParse(url)) {
    throw new ConfigError(
      `KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT give ${url}, which is not a URL`,
    );
  }
  const files = {
    tokenFile: join(directory, 'token'),
    caFile: join(directory, 'ca.crt'),
  };
  return {
    ...(await directConnection({ url, ...files }, env)),
    namespace: namespaceOfPod(env, directory),
    inCluster: true,
  };
}
