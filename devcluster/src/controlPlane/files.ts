import { generateKeyPairSync } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AUDIT_POLICY } from './auditPolicy';
import type { CertificateAuthority } from './CertificateAuthority';

/** The paths of the files that the components read, and of the audit log. */
export type ControlPlaneFiles = Awaited<ReturnType<typeof writeFiles>>;

/** Writes the keys and settings that the components need, and an empty audit log. */
export async function writeFiles(
  directory: string,
  authority: CertificateAuthority,
) {
  const write = async (name: string, content: string) => {
    const path = join(directory, name);
    await writeFile(path, content, { mode: 0o600 });
    return path;
  };
  const serving = await authority.issueServer('kube-apiserver');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return {
    authority: await write('ca.crt', authority.certificate),
    servingCertificate: await write('apiserver.crt', serving.certificate),
    servingKey: await write('apiserver.key', serving.key),
    serviceAccountKey: await write(
      'service-accounts.key',
      privateKey.export({ type: 'sec1', format: 'pem' }).toString(),
    ),
    auditPolicy: await write('audit-policy.json', JSON.stringify(AUDIT_POLICY)),
    auditLog: await write('audit.log', ''),
  };
}
