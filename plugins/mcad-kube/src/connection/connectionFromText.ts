// A kubeconfig that comes from a Secret. Whoever reads our errors may not read that, so they quote none of it.
import { ConfigError } from './ConfigError';
import type { Connection, Environment } from './Connection';
import { mergeKubeconfigs, type Kubeconfig } from './kubeconfig';
import { fromContext } from './loadConnection';

/** How far a kubeconfig from elsewhere is trusted. */
export interface TextConnectionOptions {
  /** Whether it may run a program or read a file. Relative paths start at the root. */
  allowLocal?: boolean;
  env?: Environment;
}

const FILE = '/kubeconfig';

/** The loader's causes that are fixed words. Any other may quote a value. */
const SAFE_CAUSES = [
  /line \d+ is not valid YAML/,
  /not a kubeconfig/,
  /it is defined twice/,
  /it has no server/,
  /[a-z-]+-data is not PEM in base64/,
  /the certificate authority holds no PEM certificate/,
  /set [a-z -]+, not both/,
  /the token is not one line of ASCII text/,
  /a client certificate and its key go together/,
  /the client certificate and key cannot be used/,
  /proxy-url is not an http, https or socks5 URL/,
  /cannot read (the token file|certificate-authority|client-certificate|client-key)/,
  /exec\.(command is missing|apiVersion must be [\w./]+ or [\w./]+)/,
  /gives no token: use an exec plugin in its place/,
];

async function withoutQuotes<T>(read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const { message } = error as Error;
    const cause = SAFE_CAUSES.map(safe => safe.exec(message)?.[0]).find(
      Boolean,
    );
    throw new ConfigError(cause ?? 'it is not valid');
  }
}

function chosenContext({ currentContext, contexts }: Kubeconfig): string {
  const [only, ...others] = contexts.keys();
  const name = currentContext ?? (others.length ? undefined : only);
  if (name !== undefined && contexts.has(name)) return name;
  throw new ConfigError('it has no current-context, or that names no context');
}

function checkServer(server = ''): void {
  const url = URL.parse(server);
  if (url?.protocol !== 'https:') {
    throw new ConfigError('its server is not an https URL');
  }
  if (url.username || url.password || url.search) {
    throw new ConfigError(
      "its server's URL holds a user, a password or a query",
    );
  }
}

function checkEntries(config: Kubeconfig, name: string, allowLocal = false) {
  const names = config.contexts.get(name)?.config;
  const cluster = config.clusters.get(names?.cluster ?? '')?.config;
  const user = config.users.get(names?.user ?? '')?.config;
  if (!cluster || !user) {
    throw new ConfigError('its context lacks a cluster or a user');
  }
  checkServer(cluster.server);
  const fields: Record<string, unknown> = { ...cluster, ...user };
  const local = [
    'exec',
    'tokenFile',
    'client-certificate',
    'client-key',
    'certificate-authority',
  ].find(field => fields[field] !== undefined);
  if (!local || allowLocal) return;
  const what = local === 'exec' ? 'run a program' : 'read a file';
  throw new ConfigError(
    `it would ${what} (${local}), which takes --allow-local-credentials`,
  );
}

/**
 * Reads the current context of a kubeconfig's text. Makes no request.
 *
 * @throws ConfigError, whose message holds nothing of the text.
 */
export async function connectionFromText(
  text: string,
  { allowLocal, env = process.env }: TextConnectionOptions = {},
): Promise<Connection> {
  const config = await withoutQuotes(() =>
    mergeKubeconfigs([{ file: FILE, text }]),
  );
  const name = chosenContext(config);
  checkEntries(config, name, allowLocal);
  const found = await withoutQuotes(() => fromContext(config, name, {}, env));
  return { ...found, namespace: found.namespace ?? 'default' };
}
