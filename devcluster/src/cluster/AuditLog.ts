import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** One request that the API server has answered. */
export interface AuditEvent {
  /** `get`, `list`, `watch`, `create`, `update`, `patch`, `delete` and so on. */
  verb: string;
  /** Who signed in, also when they impersonated someone. */
  user: string;
  impersonatedUser?: string;
  userAgent?: string;
  uri: string;
  group?: string;
  resource?: string;
  subresource?: string;
  namespace?: string;
  name?: string;
  code: number;
  /** When the request arrived, in milliseconds since the epoch. */
  time: number;
}

/** Which requests to return. */
export interface AuditFilter {
  user?: string;
  /** Only those that arrived at or after this time. */
  since?: Date | number;
}

interface AuditEntry {
  auditID: string;
  verb: string;
  requestURI: string;
  user: { username?: string };
  impersonatedUser?: { username?: string };
  userAgent?: string;
  objectRef?: Partial<
    Record<
      'apiGroup' | 'resource' | 'subresource' | 'namespace' | 'name',
      string
    >
  >;
  responseStatus?: { code?: number };
  requestReceivedTimestamp: string;
}

/** The start of the URIs that mark a place in the log. They are never returned. */
export const MARKER = '/version?audit-marker=';

function toEvent(entry: AuditEntry): AuditEvent {
  const { apiGroup, resource, subresource, namespace, name } =
    entry.objectRef ?? {};
  return {
    verb: entry.verb,
    user: entry.user.username ?? '',
    impersonatedUser: entry.impersonatedUser?.username,
    userAgent: entry.userAgent,
    uri: entry.requestURI,
    group: apiGroup,
    resource,
    subresource,
    namespace,
    name,
    code: entry.responseStatus?.code ?? 0,
    time: Date.parse(entry.requestReceivedTimestamp),
  };
}

/** Reads an API server's audit log as it grows. */
export class AuditLog {
  // By audit ID: a watch is logged when it starts and again when it ends.
  private readonly events = new Map<string, AuditEvent>();
  private readonly markers = new Set<string>();
  private offset = 0;

  constructor(private readonly path: string) {}

  /** Whether the log holds the request for this marker URI. */
  hasMarker(uri: string): boolean {
    this.catchUp();
    return this.markers.has(uri);
  }

  /** The requests so far, in the order in which they were answered. */
  read({ user, since = 0 }: AuditFilter = {}): AuditEvent[] {
    this.catchUp();
    return [...this.events.values()].filter(
      event =>
        event.time >= Number(since) &&
        (user === undefined || event.user === user),
    );
  }

  private catchUp(): void {
    for (const line of this.newLines()) {
      const entry = JSON.parse(line) as AuditEntry;
      if (entry.requestURI.startsWith(MARKER)) {
        this.markers.add(entry.requestURI);
      } else if (!this.events.has(entry.auditID)) {
        this.events.set(entry.auditID, toEvent(entry));
      }
    }
  }

  private newLines(): string[] {
    const file = openSync(this.path, 'r');
    try {
      const bytes = Buffer.alloc(fstatSync(file).size - this.offset);
      readSync(file, bytes, { position: this.offset });
      const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
      this.offset += whole.length;
      return whole.toString().split('\n').slice(0, -1);
    } finally {
      closeSync(file);
    }
  }
}
