import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { ConfigError } from './ConfigError';
import type { Credentials } from './Connection';
import { readRequired } from './files';
import type { Entry } from './kubeconfig';

/** Reads a field that is either a path, or base64 under the same name with `-data`. */
export async function readPem<Field extends string>(
  entry: Entry<Partial<Record<NoInfer<Field | `${Field}-data`>, string>>>,
  field: Field,
): Promise<string | undefined> {
  const path = entry.config[field];
  const data = entry.config[`${field}-data`];
  if (path && data) {
    throw new ConfigError(`set ${field} or ${field}-data, not both`);
  }
  if (path) return readRequired(entry.resolve(path), field);
  if (!data) return undefined;
  const pem = Buffer.from(data, 'base64').toString();
  if (pem.includes('-----BEGIN ')) return pem;
  throw new ConfigError(`${field}-data is not PEM in base64`);
}

/** Node would take a bad authority in silence, and then trust no server. */
export function checkAuthority(pem: string, what: string): X509Certificate {
  try {
    return new X509Certificate(pem);
  } catch {
    throw new ConfigError(`${what} holds no PEM certificate`);
  }
}

/** Throws unless the certificate and the key are both absent, or make a pair. */
export function checkKeyPair({ cert, key }: Credentials): void {
  if (cert === undefined && key === undefined) return;
  if (!cert || !key) {
    throw new ConfigError('a client certificate and its key go together');
  }
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    const { reason, message } = error as Error & { reason?: string };
    throw new ConfigError(
      `the client certificate and key cannot be used: ${reason ?? message}`,
    );
  }
}
