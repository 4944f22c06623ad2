import { readFile, writeFile } from 'node:fs/promises';
import { parse, stringify } from 'yaml';

/**
 * Writes one kubeconfig with a context for each of `files`, under its key, as a person who works
 * on several clusters has. The first is the current one.
 */
export async function joinKubeconfigs(
  path: string,
  files: Record<string, string>,
): Promise<string> {
  const all = await Promise.all(
    Object.entries(files).map(async ([name, file]) => {
      const { clusters, users, contexts } = parse(await readFile(file, 'utf8'));
      const context = { ...contexts[0].context, cluster: name, user: name };
      return {
        cluster: { ...clusters[0], name },
        user: { ...users[0], name },
        context: { name, context },
      };
    }),
  );
  const joined = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: all.map(each => each.cluster),
    users: all.map(each => each.user),
    contexts: all.map(each => each.context),
    'current-context': all[0]?.context.name,
  };
  await writeFile(path, stringify(joined, { lineWidth: 0 }), { mode: 0o600 });
  return path;
}
