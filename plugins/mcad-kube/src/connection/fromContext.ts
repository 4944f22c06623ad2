import { clusterEndpoint } from './clusterEndpoint';
import { ConfigError, misconfigured, within } from './ConfigError';
import type {
  ConnectionOptions,
  Environment,
  Impersonation,
} from './Connection';
import { execCredentials } from './execCredentials';
import {
  named,
  readCluster,
  readContext,
  readUser,
  type Kubeconfig,
  type KubeconfigUser,
} from './kubeconfig';
import { oidcCredentials } from './oidcCredentials';
import { storedCredentials } from './storedCredentials';

const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

export function impersonationOf(
  options: ConnectionOptions,
  config: Partial<KubeconfigUser> = {},
): Impersonation | undefined {
  const user = options.as || config.impersonateUser;
  const groups = options.asGroups?.length
    ? options.asGroups
    : config['as-groups'];
  const { 'as-uid': uid, 'as-user-extra': extra } = config;
  if (user) return { user, uid, groups, extra };
  if (!uid && !groups?.length && !Object.keys(extra ?? {}).length)
    return undefined;
  throw misconfigured(
    'impersonating groups, a UID or extra fields needs a user to impersonate ("as")',
  );
}

/** As in kubectl, stored credentials win over a plugin. */
async function credentialsOf(
  user: KubeconfigUser,
  surroundings: {
    file: string;
    renews: boolean;
    env: Environment;
    clusterInfo: object;
  },
) {
  const { file, renews, env } = surroundings;
  const stored = await storedCredentials(user);
  const { authorization, cert } = await stored.get();
  const provider = user['auth-provider'];
  if (authorization) return stored;
  if (!provider)
    return user.exec && !cert
      ? execCredentials(user.name, user.exec, surroundings)
      : stored;
  const config = provider.name === 'oidc' ? provider.config : {};
  if (renews && config['refresh-token'])
    return oidcCredentials(user.name, file, stored, env);
  if (config['id-token'])
    return storedCredentials({ ...user, token: config['id-token'] });
  const words = 'gives no token: use an exec plugin in its place';
  throw new ConfigError(
    `the auth-provider "${provider.name}" ${words}`,
    `its auth-provider ${words}`,
  );
}

/** @param renews - Whether the files are real, so that renewed tokens can be saved in them. */
export async function fromContext(
  config: Kubeconfig,
  entry: Kubeconfig['contexts'][number],
  { env = process.env, ...options }: ConnectionOptions,
  renews = true,
) {
  const { cluster, user, namespace } = await within(
    `${entry.file}: context "${entry.name}"`,
    () => {
      const names = readContext(entry);
      const missing = (noun: 'cluster' | 'user'): never => {
        throw new ConfigError(`there is no ${noun} "${names[noun]}"`);
      };
      return {
        cluster: named(config.clusters, names.cluster) ?? missing('cluster'),
        user:
          names.user && (named(config.users, names.user) ?? missing('user')),
        namespace: names.namespace,
      };
    },
  );
  const endpoint = await within(
    `${cluster.file}: cluster "${cluster.name}"`,
    () => {
      const found = clusterEndpoint(readCluster(cluster), env);
      if (!found.trust.ca || !found.trust.insecure) return found;
      throw misconfigured(
        'set a certificate authority or insecure-skip-tls-verify, not both',
      );
    },
  );
  const common = {
    ...endpoint,
    inCluster: false,
    contextName: entry.name,
    namespace,
  };
  if (!user) return { ...common, impersonation: impersonationOf(options) };

  const { 'certificate-authority': _, extensions, ...fields } = cluster.cluster;
  const { ca } = endpoint.trust;
  const clusterInfo = {
    ...fields,
    server: endpoint.server,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    config: named(extensions ?? [], EXEC_EXTENSION)?.extension,
  };
  return within(`${user.file}: user "${user.name}"`, async () => ({
    ...common,
    // As in kubectl, credentials never travel in the clear.
    credentials: endpoint.server.startsWith('https:')
      ? await credentialsOf(readUser(user), {
          file: user.file,
          renews,
          env,
          clusterInfo,
        })
      : undefined,
    impersonation: impersonationOf(options, readUser(user)),
  }));
}
