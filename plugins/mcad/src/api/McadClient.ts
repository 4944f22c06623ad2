import {
  createApiFactory,
  discoveryApiRef,
  fetchApiRef,
  type DiscoveryApi,
  type FetchApi,
} from '@backstage/core-plugin-api';
import { apiPaths, MCAD_PLUGIN_ID, type ErrorBody } from '@mcad/common';
import { mcadApiRef, type McadApi } from './McadApi';
import { McadError } from './McadError';

/** A page fetches one answer at a time, so one that never came would freeze it. */
const TIMEOUT_MS = 30_000;

/** The {@link McadApi} over HTTP, as the signed-in user. */
export class McadClient implements McadApi {
  constructor(
    private readonly apis: { discoveryApi: DiscoveryApi; fetchApi: FetchApi },
  ) {}

  clusters: McadApi['clusters'] = () => this.get(apiPaths.clusters());
  actOnMember: McadApi['actOnMember'] = (at, request) =>
    this.post(apiPaths.memberActions(at), request);
  wrappers: McadApi['wrappers'] = query => this.get(apiPaths.wrappers(), query);
  wrapper: McadApi['wrapper'] = at => this.get(apiPaths.wrapper(at));
  podLog: McadApi['podLog'] = (at, pod, query) =>
    this.get(apiPaths.podLog(at, pod), query);
  attemptLog: McadApi['attemptLog'] = (at, attempt) =>
    this.get(apiPaths.attemptLog(at, attempt));
  actOnWrapper: McadApi['actOnWrapper'] = (at, request) =>
    this.post(apiPaths.wrapperActions(at), request);
  rollouts: McadApi['rollouts'] = query => this.get(apiPaths.rollouts(), query);
  rollout: McadApi['rollout'] = at => this.get(apiPaths.rollout(at));
  rolloutDiff: McadApi['rolloutDiff'] = (at, query) =>
    this.get(apiPaths.rolloutDiff(at), query);
  rolloutLogs: McadApi['rolloutLogs'] = (at, query) =>
    this.get(apiPaths.rolloutLogs(at), query);
  actOnRollout: McadApi['actOnRollout'] = (at, request) =>
    this.post(apiPaths.rolloutActions(at), request);

  private get<T>(path: string, query: object = {}): Promise<T> {
    const params = new URLSearchParams(
      Object.entries(query).filter(([, value]) => value !== undefined),
    ).toString();
    return this.request(params ? `${path}?${params}` : path);
  }

  private post<T>(path: string, body: object): Promise<T> {
    return this.request(path, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
  }

  private async request<T>(path: string, init?: RequestInit): Promise<T> {
    const { discoveryApi, fetchApi } = this.apis;
    const base = await discoveryApi.getBaseUrl(MCAD_PLUGIN_ID);
    const response = await fetchApi.fetch(base + path, {
      ...init,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return response.json();
    const body: Partial<ErrorBody> | undefined = await response
      .json()
      .catch(() => undefined);
    const isOurs = typeof body?.error?.message === 'string';
    throw new McadError(response.status, isOurs ? body.error : undefined);
  }
}

/** Provides the client, in either frontend system. */
export const mcadApiFactory = createApiFactory({
  api: mcadApiRef,
  deps: { discoveryApi: discoveryApiRef, fetchApi: fetchApiRef },
  factory: apis => new McadClient(apis),
});
