import { FileAuth } from '@kubernetes/client-node/dist/file_auth.js';
import { ConfigError, misconfigured } from './ConfigError';
import type { Credentials, CredentialSource } from './Connection';
import { ExpiringCredentials } from './ExpiringCredentials';
import { unreadable } from './files';
import type { KubeconfigUser } from './kubeconfig';
import { checkKeyPair, readPem } from './pem';

const REREAD_AFTER_MS = 60_000;

type StoredUser = Omit<KubeconfigUser, 'name'>;

/** The `Authorization` header for a token. */
export function bearer(token: string): string {
  if (/^[ -~]+$/.test(token.trim())) return `Bearer ${token.trim()}`;
  throw misconfigured('the token is not one line of ASCII text');
}

async function readBearer(tokenFile: string): Promise<string> {
  const headers = { Authorization: '' };
  await new FileAuth()
    .applyAuthentication(
      { name: '', authProvider: { config: { tokenFile } } },
      { headers },
    )
    .catch(error => {
      throw unreadable('the token file', tokenFile, error);
    });
  const token = headers.Authorization.slice('Bearer '.length);
  if (token.trim()) return bearer(token);
  throw new ConfigError(`the token file ${tokenFile} is empty`);
}

async function readAuthorization({
  token,
  tokenFile,
  username,
  password = '',
}: StoredUser) {
  if (username && (token || tokenFile))
    throw misconfigured('set a token or a username, not both');
  if (username)
    return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  if (!tokenFile) return token === undefined ? undefined : bearer(token);
  return readBearer(tokenFile).catch(error => {
    if (token) return bearer(token);
    throw error;
  });
}

/** Credentials that are given, or in files that someone else rotates. The first read has to succeed. */
export async function storedCredentials(
  user: StoredUser,
): Promise<CredentialSource> {
  let last: Credentials | undefined;
  const source = new ExpiringCredentials(async () => {
    try {
      const read = {
        authorization: await readAuthorization(user),
        cert: readPem('client-certificate', user.certFile, user.certData),
        key: readPem('client-key', user.keyFile, user.keyData),
      };
      checkKeyPair(read);
      last = read;
    } catch (error) {
      // In the middle of a rotation, a file is missing or does not match its pair.
      if (!last) throw error;
    }
    return { credentials: last, expiresAt: Date.now() + REREAD_AFTER_MS };
  });
  await source.get();
  return source;
}
