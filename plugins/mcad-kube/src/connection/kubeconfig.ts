import { dirname, resolve } from 'node:path';
import { LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { ConfigError } from './ConfigError';
import {
  kubeconfigSchema,
  type ClusterConfig,
  type ContextConfig,
  type UserConfig,
} from './kubeconfigSchema';

/** A cluster, user or context, with the file that defined it. */
export class Entry<Config> {
  constructor(
    readonly config: Config,
    private readonly file: string,
    private readonly label: string,
  ) {}

  /** A relative path starts from the folder of the file that holds it. */
  resolve(path: string): string {
    return resolve(dirname(this.file), path);
  }

  /** An error that says which entry of which file is wrong. */
  error(cause: string): ConfigError {
    return new ConfigError(`${this.file}: ${this.label}: ${cause}`);
  }

  /** Runs `read`, and adds this entry's place to the `ConfigError` that it may throw. */
  async explain<T>(read: () => Promise<T>): Promise<T> {
    try {
      return await read();
    } catch (error) {
      throw error instanceof ConfigError ? this.error(error.message) : error;
    }
  }
}

/** One or more kubeconfig files, merged. */
export interface Kubeconfig {
  files: string[];
  currentContext?: string;
  clusters: Map<string, Entry<ClusterConfig>>;
  users: Map<string, Entry<UserConfig>>;
  contexts: Map<string, Entry<ContextConfig>>;
}

function parseYaml(file: string, text: string): unknown {
  const lineCounter = new LineCounter();
  // YAML allows a bare CR as a line break, and this parser does not.
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), {
    lineCounter,
    // Pretty errors quote the source, which holds secrets.
    prettyErrors: false,
    merge: true,
    uniqueKeys: false,
  });
  // As in kubectl, only the first document counts.
  const error = document.errors.find(({ code }) => code !== 'MULTIPLE_DOCS');
  if (error) {
    const { line } = lineCounter.linePos(error.pos[0]);
    throw new ConfigError(
      `${file}: line ${line} is not valid YAML: ${error.message}`,
    );
  }
  try {
    return document.toJS();
  } catch (cause) {
    throw new ConfigError(
      `${file}: not valid YAML: ${(cause as Error).message}`,
    );
  }
}

function parse(file: string, text: string) {
  const { data, error } = kubeconfigSchema.safeParse(parseYaml(file, text));
  if (data) return data;
  const causes = error.issues.map(({ path, message }) =>
    path.length ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  throw new ConfigError(`${file}: not a kubeconfig: ${causes.join('; ')}`);
}

function addEntries<Noun extends string, Config>(
  merged: Map<string, Entry<Config>>,
  file: string,
  noun: Noun,
  listed: ({ name: string } & Record<Noun, NoInfer<Config>>)[],
) {
  const seen = new Set<string>();
  for (const each of listed) {
    const entry = new Entry<Config>(each[noun], file, `${noun} "${each.name}"`);
    if (seen.has(each.name)) throw entry.error('it is defined twice');
    seen.add(each.name);
    if (!merged.has(each.name)) merged.set(each.name, entry);
  }
}

/** Merges files as kubectl does: the first to define a name gives the whole entry. */
export function mergeKubeconfigs(
  sources: { file: string; text: string }[],
): Kubeconfig {
  const merged: Kubeconfig = {
    files: sources.map(({ file }) => file),
    clusters: new Map(),
    users: new Map(),
    contexts: new Map(),
  };
  for (const { file, text } of sources) {
    const config = parse(file, text);
    merged.currentContext ??= config['current-context'];
    addEntries(merged.clusters, file, 'cluster', config.clusters);
    addEntries(merged.users, file, 'user', config.users);
    addEntries(merged.contexts, file, 'context', config.contexts);
  }
  return merged;
}
