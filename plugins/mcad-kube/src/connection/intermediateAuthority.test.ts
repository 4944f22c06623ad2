import { base64, chainOfThree } from '../__fixtures__/certificates';
import { connectionOf } from '../__fixtures__/kubeconfigs';
import {
  clientOf,
  startHttpProxy,
  startServer,
  startSocksProxy,
} from '../__fixtures__/servers';

const { root, intermediate, sibling, server } = chainOfThree();
const withChain = server.cert + intermediate.cert;
const PROXIES = { http: startHttpProxy, socks5: startSocksProxy };

async function reach(
  trusted: { cert: string },
  served: string,
  scheme?: string,
) {
  const { url, port } = await startServer(
    exchange => exchange.json({ reached: true }),
    {
      tls: { key: server.key, cert: served },
    },
  );
  const proxy = scheme && (await PROXIES[scheme](port));
  const { connection } = await connectionOf({
    cluster: {
      server: url,
      'certificate-authority-data': base64(trusted.cert),
      'proxy-url': proxy && `${scheme}://127.0.0.1:${proxy.port}`,
    },
  });
  return clientOf(connection).request({ method: 'GET', path: '/' });
}

it.each([
  ['an intermediate', intermediate, server.cert, undefined],
  [
    'an intermediate that the server also sends',
    intermediate,
    withChain,
    undefined,
  ],
  ['an intermediate, through an HTTP proxy', intermediate, server.cert, 'http'],
  [
    'an intermediate, through a SOCKS proxy',
    intermediate,
    server.cert,
    'socks5',
  ],
  ['the root', root, withChain, undefined],
])(
  'reaches a server whose authority is %s',
  async (_, trusted, served, proxy) => {
    expect(await reach(trusted, served, proxy)).toEqual({ reached: true });
  },
);

it('does not take another intermediate of the same root for it', async () => {
  await expect(reach(sibling, withChain)).rejects.toThrow(
    'not signed by a trusted authority',
  );
});
