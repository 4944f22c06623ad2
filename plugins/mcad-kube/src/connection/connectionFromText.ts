// A kubeconfig that comes from a Secret. Whoever reads our errors may not read that, so they quote none of it.
import { ConfigError, misconfigured } from './ConfigError';
import type { Connection, Environment } from './Connection';
import { fromContext } from './fromContext';
import { mergeKubeconfigs, named } from './kubeconfig';

/** How far a kubeconfig from elsewhere is trusted. */
export interface TextConnectionOptions {
  /** Whether it may run a program or read a file. Relative paths start at the root. */
  allowLocal?: boolean;
  env?: Environment;
}

const LOCAL_FIELDS = [
  'exec',
  'tokenFile',
  'client-certificate',
  'client-key',
  'certificate-authority',
];

function checkServer(server = ''): void {
  const url = URL.parse(server);
  if (url?.protocol !== 'https:') {
    throw misconfigured('its server is not an https URL');
  }
  if (url.username || url.password || url.search) {
    throw misconfigured("its server's URL holds a user, a password or a query");
  }
}

async function connect(
  text: string,
  { allowLocal, env }: TextConnectionOptions,
) {
  const config = await mergeKubeconfigs([{ file: '/kubeconfig', text }]);
  const { contexts, currentContext } = config;
  const only = contexts.length === 1 ? contexts[0]?.name : undefined;
  const context = named(contexts, currentContext ?? only);
  if (!context)
    throw misconfigured('it has no current-context, or that names no context');
  const cluster = named(config.clusters, context.context.cluster)?.cluster;
  const user = named(config.users, context.context.user)?.user;
  if (!cluster || !user)
    throw misconfigured('its context lacks a cluster or a user');
  checkServer(cluster.server);
  const local = LOCAL_FIELDS.find(field => field in cluster || field in user);
  if (local && !allowLocal) {
    const what = local === 'exec' ? 'run a program' : 'read a file';
    throw misconfigured(
      `it would ${what} (${local}), which takes --allow-local-credentials`,
    );
  }
  return fromContext(config, context, { env }, false);
}

/**
 * Reads the current context of a kubeconfig's text. Makes no request. An OIDC token is not
 * renewed, since the refresh token that comes with the new one could not be saved.
 *
 * @throws ConfigError, whose message holds nothing of the text.
 */
export async function connectionFromText(
  text: string,
  options: TextConnectionOptions = {},
): Promise<Connection> {
  const found = await connect(text, options).catch(
    (error: Partial<ConfigError>) => {
      throw new ConfigError(error.withoutValues ?? 'it is not valid');
    },
  );
  return { ...found, namespace: found.namespace ?? 'default' };
}
