import { ConfigError } from './ConfigError';
import type { Credentials, CredentialSource } from './Connection';
import { ExpiringCredentials } from './ExpiringCredentials';
import { readRequired } from './files';

const REREAD_AFTER_MS = 60_000;

/** The `Authorization` header for a token. */
export function bearer(token: string): string {
  if (/^[ -~]+$/.test(token.trim())) return `Bearer ${token.trim()}`;
  throw new ConfigError('the token is not one line of ASCII text');
}

/** The `Authorization` header for the token in a file. */
export async function readBearer(path: string): Promise<string> {
  const token = await readRequired(path, 'the token file');
  if (!token.trim()) throw new ConfigError(`the token file ${path} is empty`);
  return bearer(token);
}

/** Credentials from files that someone else rotates. The first read has to succeed. */
export async function storedCredentials(
  read: () => Promise<Credentials>,
): Promise<CredentialSource> {
  let last: Credentials | undefined;
  const source = new ExpiringCredentials(async () => {
    try {
      last = await read();
    } catch (error) {
      // In the middle of a rotation, a file is missing or does not match its pair.
      if (!last) throw error;
    }
    return { credentials: last, expiresAt: Date.now() + REREAD_AFTER_MS };
  });
  await source.get();
  return source;
}
