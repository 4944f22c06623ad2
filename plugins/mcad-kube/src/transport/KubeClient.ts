import {
  apiVersionOf,
  isRecord,
  type ApiObject,
  type ApiResource,
} from '../objects';
import type { Connection } from '../connection/Connection';
import { ApiError, ignoring, isApiError } from './ApiError';
import type {
  ResourceAttributes,
  CallOptions,
  CreateOptions,
  DeleteOptions,
  GetOptions,
  KubeClientOptions,
  ListOptions,
  ObjectList,
  ObjectRef,
  PatchOptions,
  RawRequest,
  ReplaceOptions,
  WatchEvent,
  WatchOptions,
} from './options';
import { METADATA_LIST, METADATA_ONLY, PATCH_TYPES } from './mediaTypes';
import { collectionPath, listPath, objectTarget } from './paths';
import { Transport } from './Transport';
import { watchEvents } from './watchEvents';
import { WriteBrake } from './WriteBrake';

const ACCESS_REVIEWS = {
  group: 'authorization.k8s.io',
  version: 'v1',
  kind: 'SelfSubjectAccessReview',
  plural: 'selfsubjectaccessreviews',
  namespaced: false,
};

interface ListResponse<T> {
  items?: T[] | null;
  metadata?: { resourceVersion?: string; continue?: string };
}

const limits = ({ signal, timeoutMs }: CallOptions) => ({ signal, timeoutMs });

/** At version 0, the cache ignores a limit. */
const anyVersion = ({ onePage }: ListOptions) =>
  onePage
    ? { resourceVersion: '1', resourceVersionMatch: 'NotOlderThan' }
    : { resourceVersion: '0' };

const selecting = (type: ApiResource, options: ListOptions) => ({
  ...limits(options),
  method: 'GET' as const,
  path: listPath(type, options.namespace),
  resource: type.plural,
  query: {
    labelSelector: options.labelSelector || undefined,
    fieldSelector: options.fieldSelector || undefined,
  },
});

/**
 * Reads and writes Kubernetes objects as raw JSON over pooled connections. A failure is an
 * `ApiError`. It repeats a request only after a 401, once, with new credentials.
 * Every call takes `signal` and `timeoutMs`. A patch is `merge` (the default), `json`, `strategic` or `apply`.
 * `onRequest` hears of each request. Requests share up to 64 connections, and each watch has its own.
 */
export class KubeClient {
  /** Follows this client's writes, for loops that slow down while all of them fail. */
  readonly brake = new WriteBrake();
  protected transport: Transport;
  private readonly fieldManager?: string;

  constructor(
    readonly connection: Connection,
    options: KubeClientOptions,
  ) {
    this.fieldManager = options.fieldManager;
    this.transport = new Transport(connection, {
      ...options,
      onRequest: report => {
        this.brake.note(report);
        options.onRequest?.(report);
      },
    });
  }

  /** Sends a request to any path. */
  async request<T = unknown>(request: RawRequest): Promise<T> {
    return (await this.transport.request(request)) as T;
  }

  /** Opens a request whose answer comes bit by bit, and may be silent for `silenceMs`. */
  stream(
    request: RawRequest,
    silenceMs: number,
  ): Promise<AsyncIterable<Buffer>> {
    return this.transport.stream(request, silenceMs);
  }

  /** Reads one object, or fails with `NotFound`. */
  async get<T = ApiObject>(
    type: ApiResource,
    ref: ObjectRef,
    options: GetOptions = {},
  ): Promise<T> {
    return this.request({
      ...limits(options),
      ...objectTarget(type, ref),
      method: 'GET',
      accept: options.metadataOnly ? METADATA_ONLY : undefined,
    });
  }

  /** Reads one object, if it is there. */
  async find<T = ApiObject>(
    type: ApiResource,
    ref: ObjectRef,
    options: GetOptions = {},
  ): Promise<T | undefined> {
    return this.get<T>(type, ref, options).catch(ignoring('NotFound'));
  }

  /** Lists the objects as they are now, through all the pages. */
  list<T = ApiObject>(
    type: ApiResource,
    options: ListOptions = {},
  ): Promise<ObjectList<T>> {
    return this.listAs(type, options, (item: T) => item);
  }

  /** As `list`, but converts each page as it arrives, so that only one is held whole. */
  async listAs<Item, Kept>(
    type: ApiResource,
    options: ListOptions,
    convert: (item: Item) => Kept,
  ): Promise<ObjectList<Kept>> {
    const request = selecting(type, options);
    const identity = { apiVersion: apiVersionOf(type), kind: type.kind };
    const readAll = async (limit?: number) => {
      const items: Kept[] = [];
      let page: ListResponse<Item> | undefined;
      do {
        page = await this.request<ListResponse<Item>>({
          ...request,
          verb: 'list',
          accept: options.metadataOnly ? METADATA_LIST : undefined,
          query: {
            ...request.query,
            limit,
            ...(options.fromCache && !page && anyVersion(options)),
            continue: page?.metadata?.continue,
          },
        });
        if (page?.items === undefined) {
          throw new ApiError('Server', `${request.path} did not give a list`);
        }
        for (const item of page.items ?? []) {
          items.push(convert({ ...identity, ...item }));
        }
      } while (page.metadata?.continue && !options.onePage);
      return { items, resourceVersion: page.metadata?.resourceVersion ?? '' };
    };
    try {
      return await readAll(options.pageSize ?? 500);
    } catch (error) {
      // The snapshot was compacted between two pages. A single page cannot expire.
      if (isApiError(error, 'Expired')) return readAll();
      throw error;
    }
  }

  /** Opens one watch, which the caller has to iterate. `WatchCache` keeps one going. */
  async watch<T = ApiObject>(
    type: ApiResource,
    options: WatchOptions,
  ): Promise<AsyncIterable<WatchEvent<T>>> {
    const request = selecting(type, options);
    const query = {
      ...request.query,
      watch: true,
      allowWatchBookmarks: true,
      resourceVersion: options.resourceVersion,
      timeoutSeconds: options.timeoutSeconds,
    };
    const accept = options.metadataOnly ? METADATA_ONLY : undefined;
    return watchEvents<T>(
      await this.stream(
        { ...request, verb: 'watch', query, accept },
        options.silenceMs,
      ),
      options.skipManagedFields,
    );
  }

  /** Creates an object. Without a namespace, the one in its metadata is used. */
  async create<T = ApiObject>(
    type: ApiResource,
    namespace: string | undefined,
    body: object,
    options: CreateOptions = {},
  ): Promise<T> {
    const { metadata } = body as Partial<ApiObject>;
    return this.request({
      ...limits(options),
      method: 'POST',
      path: collectionPath(type, namespace ?? metadata?.namespace),
      resource: type.plural,
      query: {
        dryRun: options.dryRun ? 'All' : undefined,
        fieldValidation: options.fieldValidation,
      },
      body: { apiVersion: apiVersionOf(type), kind: type.kind, ...body },
      accept: options.metadataOnly ? METADATA_ONLY : undefined,
      readOnly: options.dryRun,
      onWarning: options.onWarning,
    });
  }

  /** Replaces a whole object. Fails with `Conflict` if its `resourceVersion` is stale. */
  async replace<T extends { metadata: ObjectRef } = ApiObject>(
    type: ApiResource,
    object: T,
    options: ReplaceOptions = {},
  ): Promise<T> {
    return this.request({
      ...limits(options),
      ...objectTarget(type, object.metadata, options.subresource),
      method: 'PUT',
      body: { apiVersion: apiVersionOf(type), kind: type.kind, ...object },
    });
  }

  /** Changes part of an object. */
  async patch<T = ApiObject>(
    type: ApiResource,
    ref: ObjectRef,
    body: unknown,
    options: PatchOptions = {},
  ): Promise<T> {
    const {
      strategy = 'merge',
      fieldManager = this.fieldManager,
      fieldValidation,
      force,
    } = options;
    return this.request({
      ...limits(options),
      ...objectTarget(type, ref, options.subresource),
      method: 'PATCH',
      contentType: PATCH_TYPES[strategy],
      accept: options.metadataOnly ? METADATA_ONLY : undefined,
      query: {
        dryRun: options.dryRun ? 'All' : undefined,
        fieldValidation,
        ...(strategy === 'apply'
          ? { fieldManager: fieldManager ?? 'mcad', force }
          : { fieldManager }),
      },
      body,
      readOnly: options.dryRun,
    });
  }

  /** Replaces the whole status. Fails with `Conflict` if the object has changed since it was read. */
  async replaceStatus<T = ApiObject>(
    type: ApiResource,
    object: { metadata: ObjectRef & { resourceVersion: string } },
    status: unknown,
    options: CallOptions & Pick<PatchOptions, 'fieldValidation'> = {},
  ): Promise<T> {
    const { resourceVersion } = object.metadata;
    if (!resourceVersion) {
      throw new ApiError('Invalid', 'a resourceVersion is needed');
    }
    // A failed `test` would be a 422, like an invalid status. A stale version is a 409.
    const operations = [
      {
        op: 'replace',
        path: '/metadata/resourceVersion',
        value: resourceVersion,
      },
      { op: 'add', path: '/status', value: status },
    ];
    return this.patch(type, object.metadata, operations, {
      ...limits(options),
      fieldValidation: options.fieldValidation,
      strategy: 'json',
      subresource: 'status',
    });
  }

  /**
   * Asks for an object's deletion, or fails with `NotFound`. The object may linger.
   * Returns its latest state, for kinds such as Pod whose answer holds it.
   */
  async delete<T = ApiObject>(
    type: ApiResource,
    ref: ObjectRef,
    options: DeleteOptions = {},
  ): Promise<T | undefined> {
    const { uid, resourceVersion, gracePeriodSeconds } = options;
    const { propagation = 'Background' } = options;
    const isConditional = (uid ?? resourceVersion) !== undefined;
    const answer = await this.request({
      ...limits(options),
      ...objectTarget(type, ref),
      method: 'DELETE',
      body: {
        apiVersion: 'v1',
        kind: 'DeleteOptions',
        preconditions: isConditional ? { uid, resourceVersion } : undefined,
        propagationPolicy: propagation,
        gracePeriodSeconds,
      },
    });
    const isObject = isRecord(answer) && answer.kind === type.kind;
    return isObject ? (answer as T) : undefined;
  }

  /** Whether the server would allow us this. */
  async can(
    access: ResourceAttributes & CallOptions,
    options: CallOptions = access,
  ): Promise<boolean> {
    const { verb, group, resource, subresource, namespace, name } = access;
    const attributes = { verb, group, resource, subresource, namespace, name };
    const { status } = await this.request<{ status?: unknown }>({
      ...limits(options),
      method: 'POST',
      path: collectionPath(ACCESS_REVIEWS),
      resource: ACCESS_REVIEWS.plural,
      body: {
        apiVersion: apiVersionOf(ACCESS_REVIEWS),
        kind: ACCESS_REVIEWS.kind,
        spec: { resourceAttributes: attributes },
      },
      readOnly: true,
    });
    return isRecord(status) && status.allowed === true;
  }

  /** Ends every request and connection. Stop the caches that use this client first. */
  close(): Promise<void> {
    return this.transport.close();
  }
}
