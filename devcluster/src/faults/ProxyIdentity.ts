import { randomUUID } from 'node:crypto';
import { mkdtempSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PRIVATE = { mode: 0o600 };

/** The token that the proxy takes. As a kubelet does, it replaces the file that holds it. */
export class ProxyIdentity {
  private readonly directory: string;
  private token = '';

  constructor(parent: string) {
    this.directory = mkdtempSync(join(parent, 'proxy-'));
    this.rotate();
  }

  accepts(authorization: string | undefined): boolean {
    return authorization === `Bearer ${this.token}`;
  }

  rotate(): void {
    this.token = randomUUID();
    const draft = join(this.directory, 'token.new');
    writeFileSync(draft, this.token, PRIVATE);
    renameSync(draft, join(this.directory, 'token'));
  }

  /** Returns the path. */
  writeKubeconfig(server: string, authority: string): string {
    const name = 'proxy';
    const ca = Buffer.from(authority).toString('base64');
    const cluster = { server, 'certificate-authority-data': ca };
    const kubeconfig = {
      'current-context': name,
      contexts: [{ name, context: { cluster: name, user: name } }],
      clusters: [{ name, cluster }],
      users: [{ name, user: { tokenFile: 'token' } }],
    };
    const path = join(this.directory, 'kubeconfig');
    writeFileSync(path, JSON.stringify(kubeconfig), PRIVATE);
    return path;
  }
}
