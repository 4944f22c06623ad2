import { ConfigError } from './ConfigError';
import type { Connection, Environment } from './Connection';
import { readRequired } from './files';
import { checkAuthority } from './pem';
import { proxyFromEnvironment } from './proxy';
import { ServiceAccount } from './ServiceAccount';
import { bearer, readBearer, storedCredentials } from './storedCredentials';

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

async function readAuthority({ caData, caFile }: DirectOptions) {
  let ca = caFile ? await readRequired(caFile, 'the authority') : caData;
  if (ca === undefined) return undefined;
  if (!ca.includes('-----BEGIN ')) ca = Buffer.from(ca, 'base64').toString();
  checkAuthority(ca, caFile ?? 'caData');
  return ca;
}

/** A connection without a kubeconfig. Throws `ConfigError`, and makes no request. */
export async function directConnection(
  options: DirectOptions,
  env: Environment = process.env,
): Promise<Connection> {
  const { token = '', tokenFile, skipTLSVerify } = options;
  const url = URL.parse(options.url);
  if (url?.protocol !== 'https:') {
    throw new ConfigError(`"${options.url}" is not an https URL`);
  }
  const server = url.origin + url.pathname.replace(/\/+$/, '');
  return {
    server,
    namespace: 'default',
    inCluster: false,
    trust: { ca: await readAuthority(options), insecure: skipTLSVerify },
    proxyUrl: proxyFromEnvironment(server, env),
    credentials: await storedCredentials(async () => ({
      authorization: tokenFile ? await readBearer(tokenFile) : bearer(token),
    })),
  };
}

/** The pod's own service account, even where there is a kubeconfig. Throws `ConfigError`. */
export async function inClusterConnection(
  env: Environment = process.env,
  serviceAccountDirectory?: string,
): Promise<Connection> {
  const pod = ServiceAccount.find(env, serviceAccountDirectory);
  if (!pod) {
    throw new ConfigError(
      'this is not a pod (KUBERNETES_SERVICE_HOST and _PORT are not set)',
    );
  }
  const namespace = (await pod.namespace()) ?? 'default';
  return { ...(await pod.connect()), namespace };
}
