import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

function certificate(name: string, altNames: string, signer: string[]) {
  const pem = execFileSync(
    'openssl',
    [
      ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' '),
      ...'-nodes -days 2 -keyout -'.split(' '),
      ...['-subj', `/CN=${name}`, '-addext', `subjectAltName=${altNames}`],
      ...signer,
    ],
    { encoding: 'utf8', stdio: 'pipe' },
  );
  const split = pem.indexOf('-----BEGIN CERTIFICATE');
  return { key: pem.slice(0, split), cert: pem.slice(split) };
}

/** A new self-signed certificate, which is also its own authority. */
export const selfSigned = (name: string, altNames = 'IP:127.0.0.1') =>
  certificate(name, altNames, []);

/** A root, an intermediate authority below it, and a server's certificate that this signed. */
export function chainOfThree() {
  const folder = mkdtempSync(join(tmpdir(), 'mcad-chain-'));
  const signed = (name: string, by: { key: string; cert: string }) => {
    const [cert, key] = [join(folder, 'cert'), join(folder, 'key')];
    writeFileSync(cert, by.cert);
    writeFileSync(key, by.key);
    return certificate(name, 'IP:127.0.0.1', ['-CA', cert, '-CAkey', key]);
  };
  const root = selfSigned('root');
  const intermediate = signed('intermediate', root);
  const sibling = signed('sibling', root);
  const server = signed('server', intermediate);
  rmSync(folder, { recursive: true });
  return { root, intermediate, sibling, server };
}

export const base64 = (text: string) => Buffer.from(text).toString('base64');
