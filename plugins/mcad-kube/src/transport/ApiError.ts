import { isRecord } from '../objects';

/** What went wrong, in the classes that call for different handling. */
export type ApiErrorKind =
  /** 409: the object has changed. */
  | 'Conflict'
  /** 409: the name is taken. */
  | 'AlreadyExists'
  /** 404. */
  | 'NotFound'
  /** 410. */
  | 'Expired'
  /** 400, 422, any other 4xx, or a name that would change the path. */
  | 'Invalid'
  /** 403. */
  | 'Forbidden'
  /** 401, or an exec plugin failed. It is `passing`. */
  | 'Unauthorized'
  /** 429. It is `passing`. */
  | 'Throttled'
  /** 5xx, a redirect, or an answer that is not the API's. It is `passing`. */
  | 'Server'
  /** 408, 504, or no answer in time. It is `passing`. */
  | 'Timeout'
  /** The connection, TLS or the proxy failed. It is `passing`. */
  | 'Network';

/** One of the causes that the server lists, such as a field that is invalid. */
export interface StatusCause {
  reason?: string;
  message?: string;
  field?: string;
}

const PASSING = new Set<ApiErrorKind>([
  'Unauthorized',
  'Throttled',
  'Server',
  'Timeout',
  'Network',
]);
const KIND_OF_STATUS: Record<number, ApiErrorKind> = {
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'NotFound',
  407: 'Network',
  408: 'Timeout',
  409: 'Conflict',
  410: 'Expired',
  429: 'Throttled',
  504: 'Timeout',
};
const LONGEST_QUOTE = 200;

/** What a refusal is for, where the object itself is not at fault. */
export type RefusalGround = 'OverQuota' | 'NotReady' | 'NoRight' | 'NoDryRun';

/**
 * The only words of the server's that are relied on. These refusals have the same code, reason and
 * details as one by Pod Security. Nor can the cluster's state tell: not every quota is a
 * ResourceQuota, and a pod may be over its quota and break a rule at once.
 */
const GROUNDS: [phrase: string, RefusalGround][] = [
  ['exceeded quota', 'OverQuota'],
  ['status unknown for quota', 'NotReady'],
  ['serviceaccount "default" not found', 'NotReady'],
  ['not yet ready to handle request', 'NotReady'],
  ['cannot find RESTMapping', 'NotReady'],
  ['is forbidden: User "', 'NoRight'],
  ['does not support dry run', 'NoDryRun'],
];

function groundOf(message: string, causes: StatusCause[]) {
  if (causes.some(({ reason }) => reason === 'NamespaceTerminating'))
    return 'NotReady';
  // The message about an invalid field quotes what its author wrote.
  if (causes.some(({ field }) => field)) return undefined;
  return GROUNDS.find(([phrase]) => message.includes(phrase))?.[1];
}

function kindOf(status: number, reason: unknown): ApiErrorKind {
  if (status === 409 && reason === 'AlreadyExists') return reason;
  const refused = status >= 400 && status < 500;
  return KIND_OF_STATUS[status] ?? (refused ? 'Invalid' : 'Server');
}

function retryAfter(header: string | undefined, seconds: unknown) {
  if (header && /^\d+$/.test(header)) return Number(header) * 1000;
  const date = Date.parse(header ?? '');
  if (!Number.isNaN(date)) return Math.max(0, date - Date.now());
  return typeof seconds === 'number' ? seconds * 1000 : undefined;
}

/** A proxy in front of the server answers in text or HTML, and not with a Status. */
function describeOtherAnswer(status: number, body: unknown): string {
  const text = typeof body === 'string' ? body.replace(/\s+/g, ' ').trim() : '';
  const quote = text && `: ${text.slice(0, LONGEST_QUOTE)}`;
  return `the server answered with status ${status}${quote}`;
}

/** An admission policy gives one cause, with neither a reason nor a field. */
function policyDenial([cause]: StatusCause[]): string | undefined {
  if (!cause || cause.reason || cause.field) return undefined;
  return String(cause.message).split(' denied request: ').at(-1);
}

/** A request that failed. Every failure is sorted here. */
export class ApiError extends Error {
  /** Sorts a refusal. `body` is its parsed JSON, or else its text. */
  static fromResponse(
    status: number,
    body: unknown,
    retryAfterHeader?: string,
  ): ApiError {
    const { message, reason, details } = isRecord(body) ? body : {};
    const { causes, retryAfterSeconds } = isRecord(details) ? details : {};
    const listed: StatusCause[] = Array.isArray(causes)
      ? causes.filter(isRecord)
      : [];
    const said = typeof message === 'string' && message ? message : undefined;
    // The server's own 403 always has details, and a webhook's has none.
    const isWebhook = status === 403 && !isRecord(details);
    return new ApiError(
      kindOf(status, reason),
      said ?? describeOtherAnswer(status, body),
      {
        status,
        reason: typeof reason === 'string' ? reason : undefined,
        denial: isWebhook ? said : policyDenial(listed),
        retryAfterMs: retryAfter(retryAfterHeader, retryAfterSeconds),
        causes: listed,
      },
    );
  }

  override readonly name = 'ApiError';
  /** The HTTP status, if the server answered. */
  readonly status?: number;
  /** The Status's reason. Errors that the server only passes on, such as etcd's, have none. */
  readonly reason?: string;
  /** If an admission policy or webhook has refused the request, its words. */
  readonly denial?: string;
  /** A server that has just started also says `NoRight`, until it has read the roles. */
  readonly ground?: RefusalGround;
  readonly retryAfterMs?: number;
  readonly causes: StatusCause[];
  /** Whether the same request may succeed later. A write may have been applied all the same. */
  readonly passing: boolean;

  constructor(
    readonly kind: ApiErrorKind,
    message: string,
    details: {
      status?: number;
      reason?: string;
      denial?: string;
      retryAfterMs?: number;
      causes?: StatusCause[];
      cause?: unknown;
    } = {},
  ) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.status = details.status;
    this.reason = details.reason;
    this.denial = details.denial;
    this.retryAfterMs = details.retryAfterMs;
    this.causes = details.causes ?? [];
    this.ground = groundOf(message, this.causes);
    this.passing = PASSING.has(kind);
  }

  /** Whether the server lists a cause with this reason, such as `NamespaceTerminating`. */
  hasCause(reason: string): boolean {
    return this.causes.some(cause => cause.reason === reason);
  }
}

/** For `catch`: gives undefined for an `ApiError` of these kinds, and throws any other error. */
export const ignoring =
  (...kinds: ApiErrorKind[]) =>
  (error: unknown): undefined => {
    if (!isApiError(error, ...kinds)) throw error;
  };

/** Whether an error is an `ApiError` of one of these kinds, or of any if none is given. */
export function isApiError(
  error: unknown,
  ...kinds: ApiErrorKind[]
): error is ApiError {
  return (
    error instanceof ApiError && (!kinds.length || kinds.includes(error.kind))
  );
}
