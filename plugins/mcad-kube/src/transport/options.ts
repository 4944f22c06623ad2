import type { ApiObject } from '../objects';
import type { ApiErrorKind } from './ApiError';

/** Names one object. */
export interface ObjectRef {
  namespace?: string;
  name: string;
}

/** What a request does, in Kubernetes' words. */
export type Verb =
  'get' | 'list' | 'watch' | 'create' | 'update' | 'patch' | 'delete';

/** A finished request, for metrics. A watch is reported when it opens. */
export interface RequestReport {
  verb: Verb;
  /** Such as `pods` or `appwrappers/status`. */
  resource: string;
  /** False for reads, dry runs and access reviews. */
  isWrite: boolean;
  outcome: 'ok' | ApiErrorKind;
  seconds: number;
}

/** How a `KubeClient` behaves. */
export interface KubeClientOptions {
  userAgent: string;
  /** For each patch that names none of its own. Unlike the user agent, admission policies can see it. */
  fieldManager?: string;
  /** For each request that sets none of its own. 30 s by default. */
  timeoutMs?: number;
  onRequest?: (report: RequestReport) => void;
  /**
   * Called right before each request that changes something; dry runs and access reviews
   * do not. What it throws reaches the caller, and the signal that it returns aborts the request.
   */
  beforeWrite?: () => AbortSignal | void;
}

/** What every call takes. An aborted call rejects with the signal's reason. */
export interface CallOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** A request to any path. */
export interface RawRequest extends CallOptions {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** From the API's root, and already escaped. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  /** Sent as JSON. */
  body?: unknown;
  contentType?: string;
  accept?: string;
  /** For `onRequest`. By default the method's verb, and `other`. */
  verb?: Verb;
  resource?: string;
  /** Although it is not a GET, it changes nothing, so `beforeWrite` is not asked. */
  readOnly?: boolean;
  /** Gets each of the server's warnings, also when it refuses the request. */
  onWarning?: (text: string) => void;
}

/** Options of `get` and `find`. */
export interface GetOptions extends CallOptions {
  /** The server leaves out all but the metadata. */
  metadataOnly?: boolean;
}

/** Which objects of a type are meant. Without a namespace, those of all. */
export interface Selection {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** The server leaves out all but their metadata. */
  metadataOnly?: boolean;
}

/** Options of `list`. The time-out is for each page. */
export interface ListOptions extends Selection, CallOptions {
  /** 500 by default. */
  pageSize?: number;
  /** From the API server's cache, which may be a moment behind, but need not read every object from etcd. */
  fromCache?: boolean;
  /** Only the first page, in the order of namespaces and names. An older server's cache gives all the same. */
  onePage?: boolean;
}

/** All the objects that there were at one `resourceVersion`. */
export interface ObjectList<T> {
  items: T[];
  resourceVersion: string;
}

/** Options of `watch`. The time-out is for opening it. */
export interface WatchOptions extends Selection, CallOptions {
  resourceVersion: string;
  /** When the server is to end the watch. */
  timeoutSeconds: number;
  /** With no data for this long, the watch fails with `Timeout`. */
  silenceMs: number;
  /** Objects may come with their `managedFields` emptied, which is far quicker to read. */
  skipManagedFields?: boolean;
}

/** A change. A bookmark's object holds nothing but a `resourceVersion`. */
export interface WatchEvent<T = ApiObject> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

/** Options of `create`. */
export interface CreateOptions extends GetOptions {
  dryRun?: boolean;
  fieldValidation?: 'Ignore' | 'Warn' | 'Strict';
  onWarning?: RawRequest['onWarning'];
}

/** Options of `replace`. */
export interface ReplaceOptions extends CallOptions {
  subresource?: string;
}

/** Options of `patch`. */
export interface PatchOptions extends ReplaceOptions, GetOptions {
  /** `merge` by default. */
  strategy?: 'merge' | 'json' | 'strategic' | 'apply';
  /** For `apply`, `mcad` by default. */
  fieldManager?: string;
  /** For `apply`: take over the fields that others manage. */
  force?: boolean;
  dryRun?: boolean;
  fieldValidation?: CreateOptions['fieldValidation'];
}

/** Options of `delete`. */
export interface DeleteOptions extends CallOptions {
  /** Fail with `Conflict` if the name is now another object's. */
  uid?: string;
  /** Fail with `Conflict` if the object has changed since this version. */
  resourceVersion?: string;
  /** `Background` by default, as in kubectl; the server's default would orphan a Job's pods. */
  propagation?: 'Background' | 'Foreground' | 'Orphan';
  gracePeriodSeconds?: number;
}

/** Something that a user may or may not be allowed. Without a namespace, it means in all. */
export interface ResourceAttributes {
  verb: string;
  group: string;
  resource: string;
  subresource?: string;
  namespace?: string;
  name?: string;
}
