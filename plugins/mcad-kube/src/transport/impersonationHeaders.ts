import type { Impersonation } from '../connection/Connection';

/** The server reads a header as UTF-8, and undici writes one byte for each character. */
const asBytes = (text: string) => Buffer.from(text).toString('latin1');

/** The server lowers the case of a header's name, and then undoes percent-encoding. */
function escapeKey(key: string): string {
  return asBytes(key).replace(
    /[^a-z0-9._-]/g,
    byte => `%${byte.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** The headers that make a request act as someone else. */
export function impersonationHeaders(
  impersonation: Impersonation | undefined,
): Record<string, string[]> {
  if (!impersonation) return {};
  const { user, uid, groups = [], extra = {} } = impersonation;
  const headers: Record<string, string[]> = {
    'impersonate-user': [asBytes(user)],
    'impersonate-uid': uid ? [asBytes(uid)] : [],
    'impersonate-group': groups.map(asBytes),
  };
  for (const [key, values] of Object.entries(extra)) {
    headers[`impersonate-extra-${escapeKey(key)}`] = values.map(asBytes);
  }
  return headers;
}
