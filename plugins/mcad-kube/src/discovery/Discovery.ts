import { apiVersionOf, type ApiResource } from '../objects';
import { isApiError } from '../transport/ApiError';
import type { KubeClient } from '../transport/KubeClient';
import { groupPath } from '../transport/paths';

const LABEL = '[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?';
const API_VERSION = new RegExp(`^(?:${LABEL}(?:\\.${LABEL})*/)?${LABEL}$`);
const LONGEST_API_VERSION = 253 + 1 + 63;

function parseApiVersion(apiVersion: string) {
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  return { group, version };
}

interface Listed {
  /** The plural, or `plural/subresource`. */
  name: string;
  kind: string;
  namespaced: boolean;
}

/** Learns which kinds the cluster serves. What it finds is kept; what it misses is asked again. */
export class Discovery {
  private readonly known = new Map<string, Listed[]>();
  private readonly asking = new Map<string, Promise<Listed[]>>();

  constructor(private readonly client: KubeClient) {}

  /** How to address a kind, or undefined if the cluster does not serve it. */
  async resolve(
    apiVersion: string,
    kind: string,
  ): Promise<ApiResource | undefined> {
    const found = await this.find(
      apiVersion,
      resource => resource.kind === kind && !resource.name.includes('/'),
    );
    if (!found) return undefined;
    const { name: plural, namespaced } = found;
    return { ...parseApiVersion(apiVersion), kind, plural, namespaced };
  }

  /** Whether a type has a subresource, such as `status`. */
  async hasSubresource(type: ApiResource, name: string): Promise<boolean> {
    const found = await this.find(
      apiVersionOf(type),
      resource => resource.name === `${type.plural}/${name}`,
    );
    return found !== undefined;
  }

  /** Drops what is known of an API version, as when one of its CRDs may be gone. */
  forget(apiVersion: string): void {
    this.known.delete(apiVersion);
    this.asking.delete(apiVersion);
  }

  private async find(
    apiVersion: string,
    matches: (resource: Listed) => boolean,
  ) {
    const wellFormed =
      typeof apiVersion === 'string' &&
      apiVersion.length <= LONGEST_API_VERSION &&
      API_VERSION.test(apiVersion);
    if (!wellFormed) return undefined;
    return (
      this.known.get(apiVersion)?.find(matches) ??
      (await (this.asking.get(apiVersion) ?? this.ask(apiVersion))).find(
        matches,
      )
    );
  }

  private async ask(apiVersion: string): Promise<Listed[]> {
    const answer = this.read(apiVersion);
    // Once it is forgotten, an answer on its way is too old to keep.
    const isCurrent = () => this.asking.get(apiVersion) === answer;
    this.asking.set(apiVersion, answer);
    try {
      const resources = await answer;
      if (!resources.length) this.known.delete(apiVersion);
      else if (isCurrent()) this.known.set(apiVersion, resources);
      return resources;
    } finally {
      if (isCurrent()) this.asking.delete(apiVersion);
    }
  }

  private async read(apiVersion: string): Promise<Listed[]> {
    try {
      const list = await this.client.request<{ resources?: Listed[] }>({
        method: 'GET',
        path: groupPath(parseApiVersion(apiVersion)),
        resource: 'discovery',
      });
      return list.resources ?? [];
    } catch (error) {
      if (isApiError(error, 'NotFound')) return [];
      throw error;
    }
  }
}
