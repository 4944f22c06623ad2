import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { misconfigured } from './ConfigError';
import type { Credentials } from './Connection';
import { readText } from './files';

/** Reads a field that is either a path, or base64 under the same name with `-data`. */
export function readPem(field: string, path?: string, data?: string) {
  if (path && data)
    throw misconfigured(`set ${field} or ${field}-data, not both`);
  if (path) return readText(path, field);
  if (!data) return undefined;
  const pem = Buffer.from(data, 'base64').toString();
  if (pem.includes('-----BEGIN ')) return pem;
  throw misconfigured(`${field}-data is not PEM in base64`);
}

/** Node would take a bad authority in silence, and then trust no server. */
export function holdsCertificate(pem: string): boolean {
  try {
    return Boolean(new X509Certificate(pem));
  } catch {
    return false;
  }
}

export function readAuthority(field: string, path?: string, data?: string) {
  const pem = readPem(field, path, data);
  if (pem === undefined || holdsCertificate(pem)) return pem;
  throw misconfigured(`${field} holds no PEM certificate`, path && `: ${path}`);
}

/** Throws unless the certificate and the key are both absent, or make a pair. */
export function checkKeyPair({ cert, key }: Credentials): void {
  if (cert === undefined && key === undefined) return;
  if (!cert || !key)
    throw misconfigured('a client certificate and its key go together');
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    const { reason, message } = error as Error & { reason?: string };
    throw misconfigured(
      'the client certificate and key cannot be used',
      `: ${reason ?? message}`,
    );
  }
}
