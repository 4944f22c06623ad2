import { delimiter, join, resolve } from 'node:path';
import { clusterEndpoint, clusterInfo } from './clusterEndpoint';
import { ConfigError } from './ConfigError';
import type { Connection, Environment, Impersonation } from './Connection';
import { readIfPresent, readRequired } from './files';
import { mergeKubeconfigs, type Kubeconfig } from './kubeconfig';
import type { UserConfig } from './kubeconfigSchema';
import { ServiceAccount } from './ServiceAccount';
import { userCredentials } from './userCredentials';

/** What a command's flags may say about a connection. */
export interface ConnectionOptions {
  /** The one file to read, in place of `KUBECONFIG` and `~/.kube/config`. */
  kubeconfig?: string;
  context?: string;
  namespace?: string;
  as?: string;
  asGroups?: string[];
  /** Stands for `process.env`, for exec plugins too. */
  env?: Environment;
  /** Where a pod's service account is mounted, if not in the usual place. */
  serviceAccountDirectory?: string;
}

function searchPath(env: Environment): string[] {
  if (env.KUBECONFIG) {
    const files = env.KUBECONFIG.split(delimiter).filter(Boolean);
    return [...new Set(files.map(file => resolve(file)))];
  }
  const home = env.HOME || env.USERPROFILE;
  return home ? [join(home, '.kube', 'config')] : [];
}

async function readKubeconfig(explicit: string | undefined, env: Environment) {
  const read = explicit ? readRequired : readIfPresent;
  const sources = [];
  for (const file of explicit ? [resolve(explicit)] : searchPath(env)) {
    const text = await read(file, 'the kubeconfig');
    if (text !== undefined) sources.push({ file, text });
  }
  return mergeKubeconfigs(sources);
}

function impersonationOf(
  options: ConnectionOptions,
  config: UserConfig = {},
): Impersonation | undefined {
  const user = options.as || config.as;
  const groups = options.asGroups?.length
    ? options.asGroups
    : config['as-groups'];
  const { 'as-uid': uid, 'as-user-extra': extra } = config;
  if (user) return { user, uid, groups, extra };
  if (!uid && !groups?.length && !Object.keys(extra ?? {}).length) {
    return undefined;
  }
  throw new ConfigError(
    'impersonating groups, a UID or extra fields needs a user to impersonate ("as")',
  );
}

function contextChoices({ contexts }: Kubeconfig): string {
  return contexts.size
    ? `The contexts are: ${[...contexts.keys()].join(', ')}.`
    : 'It defines no contexts.';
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

function entriesOf(config: Kubeconfig, contextName: string) {
  const context = config.contexts.get(contextName);
  if (!context) {
    throw new ConfigError(
      `${config.files.join(', ')}: there is no context "${contextName}". ${contextChoices(config)}`,
    );
  }
  const names = context.config;
  if (!names.cluster) throw context.error('it names no cluster');
  const cluster = config.clusters.get(names.cluster);
  if (!cluster) throw context.error(`there is no cluster "${names.cluster}"`);
  const user = names.user ? config.users.get(names.user) : undefined;
  if (names.user && !user) {
    throw context.error(`there is no user "${names.user}"`);
  }
  return { cluster, user, namespace: names.namespace };
}

export async function fromContext(
  config: Kubeconfig,
  contextName: string,
  options: ConnectionOptions,
  env: Environment,
) {
  const { cluster, user, namespace } = entriesOf(config, contextName);
  const endpoint = await clusterEndpoint(cluster, env);
  // As in kubectl, credentials never travel in the clear.
  const credentials =
    user && endpoint.server.startsWith('https:')
      ? await userCredentials(user, {
          env,
          clusterInfo: clusterInfo(cluster.config, endpoint),
        })
      : undefined;
  const impersonation = user
    ? await user.explain(async () => impersonationOf(options, user.config))
    : impersonationOf(options);
  return {
    ...endpoint,
    inCluster: false,
    contextName,
    namespace,
    credentials,
    impersonation,
  };
}

/** The names of the contexts that `loadConnection` could use. */
export async function listContexts({
  kubeconfig,
  env = process.env,
}: ConnectionOptions = {}): Promise<string[]> {
  return [...(await readKubeconfig(kubeconfig, env)).contexts.keys()];
}

/** The contexts, each with whether its user signs in by running a program. */
export async function describeContexts({
  kubeconfig,
  env = process.env,
}: ConnectionOptions) {
  const { contexts, users } = await readKubeconfig(kubeconfig, env);
  return [...contexts].map(([name, { config }]) => ({
    name,
    runsProgram: Boolean(users.get(config.user ?? '')?.config.exec),
  }));
}

/**
 * Finds the cluster as kubectl does: the given file, else `KUBECONFIG`, else
 * `~/.kube/config`, else the pod's service account. Makes no request.
 *
 * @throws ConfigError when there is no configuration, or it is wrong.
 */
export async function loadConnection(
  options: ConnectionOptions = {},
): Promise<Connection> {
  const env = options.env ?? process.env;
  const config = await readKubeconfig(options.kubeconfig, env);
  const pod = ServiceAccount.find(env, options.serviceAccountDirectory);
  const chooseNamespace = async (ofContext?: string) =>
    options.namespace || ofContext || (await pod?.namespace()) || 'default';

  const contextName = options.context || config.currentContext;
  if (contextName && config.files.length) {
    const found = await fromContext(config, contextName, options, env);
    return { ...found, namespace: await chooseNamespace(found.namespace) };
  }
  // Whoever names a file or a context does not mean the cluster that they run in.
  if (!pod || options.kubeconfig) throw notConfigured(config, env);
  if (contextName) {
    throw new ConfigError(
      `there is no context "${contextName}", since there is no kubeconfig`,
    );
  }
  return {
    ...(await pod.connect()),
    namespace: await chooseNamespace(),
    impersonation: impersonationOf(options),
  };
}
