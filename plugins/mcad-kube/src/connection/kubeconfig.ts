// client-node reads the entries. Its KubeConfig is not used: it refuses to merge files that share
// a name, falls back on localhost:8080, reads files as it parses, and loads the whole generated API.
import { dirname, resolve } from 'node:path';
import {
  newClusters,
  newContexts,
  newUsers,
  type Cluster,
  type Context,
  type User,
} from '@kubernetes/client-node/dist/config_types.js';
import { LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { ConfigError, misconfigured, within } from './ConfigError';

const text = z.string().optional();
const texts = z.array(z.string()).optional();
const name = z.string().default('');
/** kubectl reads YAML 1.1, which has more words for true and false. */
const flag = z.union([z.boolean(), z.stringbool()]).optional();

const cluster = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'tls-server-name': text,
  'insecure-skip-tls-verify': flag,
  'proxy-url': text,
  extensions: z
    .array(z.object({ name, extension: z.unknown().optional() }))
    .optional(),
});

const exec = z.object({
  apiVersion: text,
  command: text,
  args: texts,
  env: z.array(z.object({ name, value: z.string().default('') })).optional(),
  installHint: text,
  provideClusterInfo: flag,
  interactiveMode: z.enum(['Never', 'IfAvailable', 'Always']).optional(),
});

const user = z.object({
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': texts,
  'as-user-extra': z.record(z.string(), z.array(z.string())).optional(),
  exec: exec.optional(),
  'auth-provider': z
    .object({
      name,
      config: z.record(z.string(), z.coerce.string()).default({}),
    })
    .optional(),
});

const context = z.object({ cluster: text, user: text, namespace: text });

/** client-node checks no types, and acts on fields that kubectl does not have. It gets only these. */
const kubeconfigSchema = z.object({
  kind: z.literal('Config').optional(),
  'current-context': text,
  clusters: z
    .array(z.object({ name, cluster: cluster.default({}) }))
    .default([]),
  users: z.array(z.object({ name, user: user.default({}) })).default([]),
  contexts: z
    .array(z.object({ name, context: context.default({}) }))
    .default([]),
});

type Lists = Omit<z.infer<typeof kubeconfigSchema>, 'kind' | 'current-context'>;
type KubeconfigEntry<List extends keyof Lists> = Lists[List][number] & {
  file: string;
};

/** The entries of one or more files. As in kubectl, the first of a name is the one that counts. */
export type Kubeconfig = { [List in keyof Lists]: KubeconfigEntry<List>[] } & {
  files: string[];
  currentContext?: string;
};
export type ExecConfig = z.infer<typeof exec>;
/** With the fields that client-node drops. */
export type KubeconfigUser = Omit<User, 'exec'> & z.infer<typeof user>;

export function parseYaml(source: string) {
  const lineCounter = new LineCounter();
  // YAML allows a bare CR as a line break, and this parser does not.
  const document = parseDocument(source.replace(/\r\n?/g, '\n'), {
    lineCounter,
    // Pretty errors quote the source, which holds secrets.
    prettyErrors: false,
    merge: true,
    uniqueKeys: false,
  });
  // As in kubectl, only the first document counts.
  document.errors = document.errors.filter(
    ({ code }) => code !== 'MULTIPLE_DOCS',
  );
  const [error] = document.errors;
  if (!error) return document;
  const { line } = lineCounter.linePos(error.pos[0]);
  throw misconfigured(`line ${line} is not valid YAML`, `: ${error.message}`);
}

/** To kubectl, a field that is null or empty is one that is not set. */
function dropEmpty(this: unknown, _key: unknown, value: unknown) {
  return Array.isArray(this) || (value !== null && value !== '')
    ? value
    : undefined;
}

function parse(source: string) {
  const document = parseYaml(source);
  let value: unknown;
  try {
    value = document.toJS({ reviver: dropEmpty });
  } catch (cause) {
    throw new ConfigError(`not valid YAML: ${(cause as Error).message}`);
  }
  const { data, error } = kubeconfigSchema.safeParse(value ?? {});
  if (data) return data;
  const causes = error.issues.map(({ path, message }) =>
    path.length ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  throw misconfigured('not a kubeconfig', `: ${causes.join('; ')}`);
}

function entriesOf<T extends { name: string }>(
  file: string,
  noun: string,
  list: T[],
) {
  const seen = new Set<string>();
  return list.map(entry => {
    const twice = 'it is defined twice';
    if (seen.has(entry.name))
      throw new ConfigError(
        `${file}: ${noun} "${entry.name}": ${twice}`,
        twice,
      );
    seen.add(entry.name);
    return { ...entry, file };
  });
}

export async function mergeKubeconfigs(
  sources: { file: string; text: string }[],
) {
  const merged: Kubeconfig = {
    files: [],
    clusters: [],
    users: [],
    contexts: [],
  };
  for (const { file, text: source } of sources) {
    const config = await within(file, () => parse(source));
    merged.files.push(file);
    merged.currentContext ??= config['current-context'];
    merged.clusters.push(...entriesOf(file, 'cluster', config.clusters));
    merged.users.push(...entriesOf(file, 'user', config.users));
    merged.contexts.push(...entriesOf(file, 'context', config.contexts));
  }
  return merged;
}

export const named = <T extends { name: string }>(list: T[], wanted = '') =>
  list.find(entry => entry.name && entry.name === wanted);

/** A relative path starts from the folder of the file that holds it. */
export const beside = (file: string, path?: string) =>
  path && resolve(dirname(file), path);

export function readContext(entry: KubeconfigEntry<'contexts'>): Context {
  if (!entry.context.cluster) throw misconfigured('it names no cluster');
  return newContexts([entry])[0]!;
}

export function readCluster(entry: KubeconfigEntry<'clusters'>): Cluster {
  if (!entry.cluster.server) throw misconfigured('it has no server');
  const read = newClusters([entry])[0]!;
  return { ...read, caFile: beside(entry.file, read.caFile) };
}

export function readUser(entry: KubeconfigEntry<'users'>): KubeconfigUser {
  const read = newUsers([entry])[0]!;
  return {
    ...read,
    ...entry.user,
    certFile: beside(entry.file, read.certFile),
    keyFile: beside(entry.file, read.keyFile),
    tokenFile: beside(entry.file, entry.user.tokenFile),
  };
}
