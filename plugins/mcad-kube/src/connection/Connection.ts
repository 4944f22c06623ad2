/** Environment variables, as `process.env` holds them. */
export type Environment = Record<string, string | undefined>;

/** What proves who we are. */
export interface Credentials {
  /** The value of the `Authorization` header. */
  authorization?: string;
  /** A client certificate and its key, in PEM. */
  cert?: string;
  key?: string;
}

/** Gives credentials that have not expired. */
export interface CredentialSource {
  get(): Promise<Credentials>;
  /** The server refused these, so the next `get` fetches new ones. */
  refused?(credentials: Credentials): void;
  /** Ends a fetch that is under way. */
  cancel?(): void;
  /** A fetch may wait for a person to sign in, so no time-out applies to it. */
  interactive?: boolean;
}

/** How the server's certificate is checked. */
export interface ServerTrust {
  /** In PEM. Without it, Node's own authorities are trusted. */
  ca?: string;
  /** The name to expect in place of the server's host. */
  serverName?: string;
  insecure?: boolean;
}

/** Whom requests act as. */
export interface Impersonation {
  user: string;
  uid?: string;
  groups?: string[];
  extra?: Record<string, string[]>;
}

/** Everything that it takes to reach one API server as one user. */
export interface Connection {
  /** A URL, perhaps with a path prefix, and with no slash at its end. */
  server: string;
  /** The namespace to use when a command names none. */
  namespace: string;
  /** Whether the credentials are those of the pod that we run in. */
  inCluster: boolean;
  contextName?: string;
  trust?: ServerTrust;
  proxyUrl?: string;
  credentials?: CredentialSource;
  impersonation?: Impersonation;
}
