import { delimiter, join, resolve } from 'node:path';
import { ConfigError } from './ConfigError';
import type { Connection, ConnectionOptions, Environment } from './Connection';
import {
  inClusterConnection,
  isInPod,
  namespaceOfPod,
} from './directConnection';
import { readIfPresent, readText } from './files';
import { fromContext, impersonationOf } from './fromContext';
import { mergeKubeconfigs, named, type Kubeconfig } from './kubeconfig';

function searchPath(env: Environment): string[] {
  if (env.KUBECONFIG) {
    const files = env.KUBECONFIG.split(delimiter).filter(Boolean);
    return [...new Set(files.map(file => resolve(file)))];
  }
  const home = env.HOME || env.USERPROFILE;
  return home ? [join(home, '.kube', 'config')] : [];
}

function readKubeconfig({ kubeconfig, env = process.env }: ConnectionOptions) {
  const read = kubeconfig ? readText : readIfPresent;
  const files = kubeconfig ? [resolve(kubeconfig)] : searchPath(env);
  return mergeKubeconfigs(
    files.flatMap(file => {
      const text = read(file, 'the kubeconfig');
      return text === undefined ? [] : { file, text };
    }),
  );
}

const contextNames = ({ contexts }: Kubeconfig) => [
  ...new Set(contexts.map(({ name }) => name)),
];

function contextChoices(config: Kubeconfig): string {
  const names = contextNames(config).join(', ');
  return names ? `The contexts are: ${names}.` : 'It defines no contexts.';
}

function notConfigured(config: Kubeconfig, env: Environment): ConfigError {
  if (config.files.length) {
    return new ConfigError(
      `${config.files.join(', ')}: no current-context is set, and no context was named. ${contextChoices(config)}`,
    );
  }
  const places = searchPath(env).join(' or ');
  const source = env.KUBECONFIG ? 'from KUBECONFIG' : 'KUBECONFIG is not set';
  return new ConfigError(
    `no cluster is configured: there is no kubeconfig at ${places || '~/.kube/config'} (${source}), ` +
      'and this is not a pod (KUBERNETES_SERVICE_HOST and _PORT are not set). ' +
      'Pass --kubeconfig or set KUBECONFIG.',
  );
}

/** The names of the contexts that `loadConnection` could use. */
export async function listContexts(options: ConnectionOptions = {}) {
  return contextNames(await readKubeconfig(options));
}

/** The contexts, each with whether its user signs in by running a program. */
export async function describeContexts(options: ConnectionOptions) {
  const config = await readKubeconfig(options);
  return contextNames(config).map(name => {
    const user = named(
      config.users,
      named(config.contexts, name)?.context.user,
    );
    return { name, runsProgram: Boolean(user?.user.exec) };
  });
}

/**
 * Finds the cluster as kubectl does: the given file, else `KUBECONFIG`, else
 * `~/.kube/config`, else the pod's service account. Makes no request.
 *
 * The namespace is the option's, else the context's, else the pod's, else `default`. It reads no `kuberc`.
 * It honours a server's path prefix, TLS fields and `proxy-url` (`http`, `https` or `socks5`), or else
 * `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. An `http:` server is sent no credentials.
 *
 * It signs in with a token, a certificate, a password, an `exec` plugin (`v1` or `v1beta1`) or the
 * `auth-provider` `oidc`, whose renewed tokens it saves in the file. Each is read again as it rotates or
 * expires, and after a 401. The options `as` and `asGroups` override the kubeconfig's impersonation.
 *
 * @throws ConfigError when there is no configuration, or it is wrong.
 */
export async function loadConnection(
  options: ConnectionOptions = {},
): Promise<Connection> {
  const { env = process.env, serviceAccountDirectory: directory } = options;
  const config = await readKubeconfig(options);
  const name = options.context || config.currentContext;
  const context = named(config.contexts, name);
  if (context) {
    const found = await fromContext(config, context, options);
    const namespace =
      options.namespace || found.namespace || namespaceOfPod(env, directory);
    return { ...found, namespace };
  }
  if (name && config.files.length) {
    throw new ConfigError(
      `${config.files.join(', ')}: there is no context "${name}". ${contextChoices(config)}`,
    );
  }
  // Whoever names a file or a context does not mean the cluster that they run in.
  if (!isInPod(env) || options.kubeconfig) throw notConfigured(config, env);
  if (name)
    throw new ConfigError(
      `there is no context "${name}", since there is no kubeconfig`,
    );
  const pod = await inClusterConnection(env, directory);
  const namespace = options.namespace || pod.namespace;
  return { ...pod, namespace, impersonation: impersonationOf(options) };
}
