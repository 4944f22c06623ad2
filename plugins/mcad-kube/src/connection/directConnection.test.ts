import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { base64, selfSigned } from '../__fixtures__/certificates';
import { directConnection, inClusterConnection } from './directConnection';

const url = 'https://127.0.0.1:6443';
const { cert } = selfSigned('authority');
const directory = mkdtempSync(join(tmpdir(), 'mcad-direct-'));
writeFileSync(join(directory, 'token'), 'from-file\n');
writeFileSync(join(directory, 'ca.crt'), cert);
afterAll(() => rmSync(directory, { recursive: true }));

describe('directConnection', () => {
  it.each([
    ['PEM', { caData: cert }],
    ['base64', { caData: base64(cert) }],
    ['a file', { caFile: join(directory, 'ca.crt') }],
  ])('takes its authority as %s', async (_, trust) => {
    const tokenFile = join(directory, 'token');
    const connection = await directConnection({ url, tokenFile, ...trust }, {});
    expect(connection.trust?.ca).toBe(cert);
    expect(await connection.credentials?.get()).toEqual({
      authorization: 'Bearer from-file',
    });
  });

  it('sends no token in the clear', async () => {
    await expect(
      directConnection({ url: 'http://127.0.0.1', token: 't' }, {}),
    ).rejects.toThrow('not an https URL');
  });
});

describe('inClusterConnection', () => {
  it("uses the pod's account, and only in a pod", async () => {
    const env = {
      KUBERNETES_SERVICE_HOST: '127.0.0.1',
      KUBERNETES_SERVICE_PORT: '6443',
    };
    expect(await inClusterConnection(env, directory)).toMatchObject({
      server: url,
      inCluster: true,
    });
    await expect(inClusterConnection({}, directory)).rejects.toThrow(
      'this is not a pod',
    );
  });
});
