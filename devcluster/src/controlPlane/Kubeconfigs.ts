import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { CertificateAuthority } from './CertificateAuthority';

/** Who a kubeconfig signs in as. */
export interface KubeconfigIdentity {
  user: string;
  groups?: readonly string[];
  /** The namespace of its context. */
  namespace?: string;
}

const CONTEXT = 'mcad-devcluster';

const base64 = (text: string) => Buffer.from(text).toString('base64');

/** Writes self-contained kubeconfigs for one API server, and returns their paths. */
export class Kubeconfigs {
  private readonly written = new Map<string, number>();

  constructor(
    private readonly directory: string,
    private readonly server: string,
    private readonly authority: CertificateAuthority,
  ) {}

  /** Signs in with a client certificate. */
  async withCertificate(identity: KubeconfigIdentity): Promise<string> {
    const { user, groups = [] } = identity;
    const { certificate, key } = await this.authority.issueClient(user, groups);
    return this.write(identity, {
      'client-certificate-data': base64(certificate),
      'client-key-data': base64(key),
    });
  }

  /** Signs in with a bearer token. */
  withToken(identity: KubeconfigIdentity, token: string): Promise<string> {
    return this.write(identity, { token });
  }

  private async write(
    { user, namespace }: KubeconfigIdentity,
    credentials: Record<string, string>,
  ): Promise<string> {
    const cluster = {
      server: this.server,
      'certificate-authority-data': base64(this.authority.certificate),
    };
    const kubeconfig = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: CONTEXT, cluster }],
      users: [{ name: user, user: credentials }],
      contexts: [
        { name: CONTEXT, context: { cluster: CONTEXT, user, namespace } },
      ],
      'current-context': CONTEXT,
    };
    const path = this.nextPath(user);
    await writeFile(path, stringify(kubeconfig, { lineWidth: 0 }), {
      mode: 0o600,
    });
    return path;
  }

  private nextPath(user: string): string {
    const stem = user.replace(/[^\w-]/g, '-').toLowerCase();
    const count = (this.written.get(stem) ?? 0) + 1;
    this.written.set(stem, count);
    const suffix = count > 1 ? `.${count}` : '';
    return join(this.directory, `${stem}${suffix}.kubeconfig`);
  }
}
