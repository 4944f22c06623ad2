import type { Endpoint } from '../connection/Connection';
import { ApiError } from './ApiError';

const CAUSES: [codes: RegExp, words: string][] = [
  [/^ECONNREFUSED$/, 'the connection was refused'],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, 'the connection was lost'],
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'the host name could not be resolved'],
  [/^(EHOSTUNREACH|ENETUNREACH)$/, 'there is no route to the host'],
  [/^UND_ERR_(DESTROYED|CLOSED)$/, 'the client was closed'],
  [/^CERT_HAS_EXPIRED$/, 'its certificate has expired'],
  [
    /SELF_SIGNED|^UNABLE_TO_(VERIFY|GET_ISSUER)|^CERT_SIGNATURE_FAILURE$/,
    'its certificate is not signed by a trusted authority',
  ],
  [/^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/, 'it does not speak TLS'],
];

/** Puts a failure below HTTP in plain words. */
export function networkError(connection: Endpoint, cause: unknown): ApiError {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  const { server, proxyUrl } = connection;
  const place = proxyUrl
    ? `${server} through the proxy ${new URL(proxyUrl).host}`
    : server;
  if (code === 'UND_ERR_INVALID_ARG') {
    return new ApiError('Invalid', `cannot send the request: ${message}`, {
      cause,
    });
  }
  if (/^(ETIMEDOUT|UND_ERR_\w+_TIMEOUT)$/.test(code)) {
    return new ApiError('Timeout', `${place} has stopped answering`, { cause });
  }
  const words = CAUSES.find(([codes]) => codes.test(code))?.[1];
  return new ApiError(
    'Network',
    `cannot reach ${place}: ${words ?? (message || code)}`,
    { cause },
  );
}
