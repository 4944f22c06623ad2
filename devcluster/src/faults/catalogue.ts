// What can go wrong between a client and the API server, in the server's own words.

/** An answer that the proxy gives in the server's place. */
export interface InjectedError {
  code: number;
  reason?: string;
  message: string;
  retryAfterSeconds?: number;
}

/** What happens to one request. With nothing set, it passes. */
export interface Upset {
  refusal?: InjectedError;
  /** The server gets the request, whatever the client is told. */
  applied?: boolean;
  /** The server gets the request up to this long after the client got the refusal. */
  lateMs?: number;
  /** The connection is cut where the answer should come. */
  loseAnswer?: boolean;
  /** The answer is held back for up to this long. */
  slowMs?: number;
  /** The client's token is replaced in its file, and the old one is refused. */
  expireToken?: boolean;
}

const etcd = (message: string): InjectedError => ({
  code: 500,
  message: `etcdserver: ${message}`,
});

export const WRITE_FAULTS = {
  conflict: {
    refusal: {
      code: 409,
      reason: 'Conflict',
      message:
        'Operation cannot be fulfilled: the object has been modified; please apply your changes to the latest version and try again',
    },
  },
  throttled: {
    refusal: {
      code: 429,
      reason: 'TooManyRequests',
      message: 'Too many requests, please try again later.',
      retryAfterSeconds: 1,
    },
  },
  leaderChanged: { refusal: etcd('leader changed') },
  timedOut: { refusal: etcd('request timed out') },
  timedOutButApplied: { refusal: etcd('request timed out'), applied: true },
  appliedLate: { refusal: etcd('request timed out'), lateMs: 1000 },
  tooLarge: { refusal: etcd('request is too large') },
  noSpace: { refusal: etcd('mvcc: database space exceeded') },
  lostAnswer: { loseAnswer: true },
  slowAnswer: { slowMs: 2000 },
  expiredToken: { expireToken: true },
} satisfies Record<string, Upset>;

export type WriteFault = keyof typeof WRITE_FAULTS;

/** Those that a GET or a LIST can meet too. */
export const READ_FAULTS = [
  'throttled',
  'leaderChanged',
  'timedOut',
  'lostAnswer',
  'slowAnswer',
] as const satisfies WriteFault[];

/** A watch loses its connection, stays open and says no more, or ends with a 410. */
export const WATCH_FAULTS = ['cut', 'silent', 'expired'] as const;

export type WatchFault = (typeof WATCH_FAULTS)[number];

export const UNAUTHORIZED: InjectedError = {
  code: 401,
  reason: 'Unauthorized',
  message: 'Unauthorized',
};

export const TOO_OLD: InjectedError = {
  code: 410,
  reason: 'Expired',
  message: 'too old resource version',
};

/** The body of a refusal. */
export function statusOf({ retryAfterSeconds, ...refusal }: InjectedError) {
  return {
    kind: 'Status',
    apiVersion: 'v1',
    metadata: {},
    status: 'Failure',
    ...refusal,
    details: retryAfterSeconds ? { retryAfterSeconds } : undefined,
  };
}
