import {
  AuthorityKeyIdentifierExtension,
  BasicConstraintsExtension,
  ExtendedKeyUsage,
  ExtendedKeyUsageExtension,
  KeyUsageFlags,
  KeyUsagesExtension,
  Name,
  PemConverter,
  SubjectAlternativeNameExtension,
  SubjectKeyIdentifierExtension,
  X509CertificateGenerator,
  type Extension,
  type X509Certificate,
} from '@peculiar/x509';
import { LOOPBACK } from '../processes/ports';

/** A certificate and its private key, in PEM. */
export interface KeyPair {
  certificate: string;
  key: string;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

const newKeys = () =>
  crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);

const validity = () => ({
  notBefore: new Date(Date.now() - DAY_MS),
  notAfter: new Date(Date.now() + 365 * DAY_MS),
});

/** One cluster's authority. Its key lives only in memory. */
export class CertificateAuthority {
  static async create(): Promise<CertificateAuthority> {
    const keys = await newKeys();
    const root = await X509CertificateGenerator.createSelfSigned({
      name: 'CN=mcad-devcluster',
      keys,
      signingAlgorithm: ALGORITHM,
      ...validity(),
      extensions: [
        new BasicConstraintsExtension(true, 0, true),
        new KeyUsagesExtension(KeyUsageFlags.keyCertSign, true),
        await SubjectKeyIdentifierExtension.create(keys.publicKey),
      ],
    });
    return new CertificateAuthority(root, keys);
  }

  private constructor(
    private readonly root: X509Certificate,
    private readonly keys: CryptoKeyPair,
  ) {}

  /** The authority's own certificate, in PEM. */
  get certificate(): string {
    return this.root.toString('pem');
  }

  /** A certificate for a server on the loopback address. */
  issueServer(name: string): Promise<KeyPair> {
    return this.issue(new Name([{ CN: [name] }]), [
      new ExtendedKeyUsageExtension([ExtendedKeyUsage.serverAuth]),
      new SubjectAlternativeNameExtension([
        { type: 'ip', value: LOOPBACK },
        { type: 'dns', value: 'localhost' },
      ]),
    ]);
  }

  /** A certificate that the API server reads as this user in these groups. */
  issueClient(user: string, groups: readonly string[]): Promise<KeyPair> {
    const subject = new Name([
      ...groups.map(group => ({ O: [{ utf8String: group }] })),
      { CN: [{ utf8String: user }] },
    ]);
    return this.issue(subject, [
      new ExtendedKeyUsageExtension([ExtendedKeyUsage.clientAuth]),
    ]);
  }

  private async issue(subject: Name, purpose: Extension[]): Promise<KeyPair> {
    const { publicKey, privateKey } = await newKeys();
    const certificate = await X509CertificateGenerator.create({
      subject,
      issuer: this.root.subjectName,
      publicKey,
      signingKey: this.keys.privateKey,
      signingAlgorithm: ALGORITHM,
      ...validity(),
      extensions: [
        new KeyUsagesExtension(KeyUsageFlags.digitalSignature, true),
        await AuthorityKeyIdentifierExtension.create(this.keys.publicKey),
        ...purpose,
      ],
    });
    const key = await crypto.subtle.exportKey('pkcs8', privateKey);
    return {
      certificate: certificate.toString('pem'),
      key: PemConverter.encode(key, PemConverter.PrivateKeyTag),
    };
  }
}
