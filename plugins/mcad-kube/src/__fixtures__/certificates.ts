import { execFileSync } from 'node:child_process';

/** A new self-signed certificate, which is also its own authority. */
export function selfSigned(name: string, altNames = 'IP:127.0.0.1') {
  const pem = execFileSync(
    'openssl',
    [
      ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' '),
      ...'-nodes -days 2 -keyout -'.split(' '),
      ...['-subj', `/CN=${name}`, '-addext', `subjectAltName=${altNames}`],
    ],
    { encoding: 'utf8', stdio: 'pipe' },
  );
  const split = pem.indexOf('-----BEGIN CERTIFICATE');
  return { key: pem.slice(0, split), cert: pem.slice(split) };
}

export const base64 = (text: string) => Buffer.from(text).toString('base64');
