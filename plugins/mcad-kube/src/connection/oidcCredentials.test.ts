import { readFileSync, statSync } from 'node:fs';
import { parse } from 'yaml';
import { base64, selfSigned } from '../__fixtures__/certificates';
import { connectionOf } from '../__fixtures__/kubeconfigs';
import { clientOf, startServer } from '../__fixtures__/servers';
import { loadConnection } from './loadConnection';

const serving = selfSigned('server');
const issuing = selfSigned('issuer');
const HOUR = 3600;

const jwt = (sub: string, secondsLeft: number) =>
  [
    { alg: 'RS256' },
    { sub, exp: Math.floor(Date.now() / 1000) + secondsLeft },
    'signature',
  ]
    .map(part => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');

/** Takes each refresh token once, if it `rotates` them. */
async function startIssuer({ rotates = true, secretIn = 'header' }) {
  const state = { renewals: 0, refreshToken: 'refresh-0' };
  const { url } = await startServer(
    exchange => {
      const { path, headers, body } = exchange;
      if (path === '/realm/.well-known/openid-configuration') {
        return exchange.json({ token_endpoint: `${url}/token` });
      }
      const isClient =
        secretIn === 'header'
          ? headers.authorization === `Basic ${base64('cli:hunter2')}`
          : body.client_id === 'cli' && body.client_secret === 'hunter2';
      if (
        body.grant_type !== 'refresh_token' ||
        body.refresh_token !== state.refreshToken
      ) {
        return exchange.json({ error: 'invalid_grant' }, 400);
      }
      if (!isClient) return exchange.json({ error: 'invalid_client' }, 401);
      state.renewals++;
      if (rotates) state.refreshToken = `refresh-${state.renewals}`;
      return exchange.json({
        access_token: 'unused',
        id_token: jwt(`renewed-${state.renewals}`, HOUR),
        refresh_token: rotates ? state.refreshToken : undefined,
      });
    },
    { tls: issuing },
  );
  return Object.assign(state, { url: `${url}/realm` });
}

async function signIn(config = {}, issuerOptions = {}) {
  const issuer = await startIssuer(issuerOptions);
  const revoked = new Set();
  const server = await startServer(
    exchange => {
      const { sub } = JSON.parse(
        atob(exchange.headers.authorization.split('.')[1]),
      );
      if (revoked.has(sub)) exchange.refuse(401);
      else exchange.json({ sub });
    },
    { tls: serving },
  );
  const provider = {
    'idp-issuer-url': issuer.url,
    'idp-certificate-authority': 'issuer.pem',
    'client-id': 'cli',
    'client-secret': 'hunter2',
    'id-token': jwt('old', -HOUR),
    'refresh-token': 'refresh-0',
    ...config,
  };
  const { connection, folder } = await connectionOf(
    {
      cluster: {
        server: server.url,
        'certificate-authority-data': base64(serving.cert),
      },
      user: { 'auth-provider': { name: 'oidc', config: provider } },
    },
    { 'issuer.pem': issuing.cert },
  );
  const kubeconfig = folder.path('config');
  const text = () => readFileSync(kubeconfig, 'utf8');
  const whoAmI = async (through = connection) =>
    (await clientOf(through).request({ method: 'GET', path: '/' })).sub;
  return {
    issuer,
    revoked,
    folder,
    text,
    whoAmI,
    saved: () => parse(text()).users[0].user['auth-provider'].config,
    another: () => loadConnection({ kubeconfig, env: {} }),
  };
}

it.each(['header', 'form'])(
  'renews an expired token, with the secret in the %s',
  async secretIn => {
    const { whoAmI } = await signIn({}, { secretIn });
    expect(await whoAmI()).toBe('renewed-1');
  },
);

it('gets a token where there is only a refresh token', async () => {
  const { whoAmI, saved } = await signIn({ 'id-token': undefined });
  expect(await whoAmI()).toBe('renewed-1');
  expect(saved()).toHaveProperty('id-token');
});

it('uses a token until it expires or is refused', async () => {
  const { whoAmI, revoked } = await signIn({ 'id-token': jwt('old', HOUR) });
  expect(await whoAmI()).toBe('old');
  revoked.add('old');
  expect([await whoAmI(), await whoAmI()]).toEqual(['renewed-1', 'renewed-1']);
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 2 * HOUR * 1000);
  expect(await whoAmI()).toBe('renewed-2');
});

it('saves the new tokens for the next command, and leaves the rest of the file', async () => {
  const { whoAmI, saved, another, folder, text } = await signIn();
  folder.write('config', `# Written by hand.\n${text()}`);
  const withoutTokens = () => text().replace(/-token: .*/g, '');
  const before = withoutTokens();
  await whoAmI();
  expect(saved()['refresh-token']).toBe('refresh-1');
  expect(withoutTokens()).toBe(before);
  expect(statSync(folder.path('config')).mode & 0o777).toBe(0o700);
  expect(await whoAmI(await another())).toBe('renewed-1');
});

it('keeps a refresh token that the issuer does not replace', async () => {
  const { whoAmI, saved } = await signIn({}, { rotates: false });
  await whoAmI();
  expect(saved()['refresh-token']).toBe('refresh-0');
});

it('renews once for connections that share a user', async () => {
  const { whoAmI, another, issuer } = await signIn();
  const other = await another();
  await Promise.all([whoAmI(), whoAmI(), whoAmI(other)]);
  expect(issuer.renewals).toBe(1);
});

it.each([
  [
    { 'refresh-token': 'spent' },
    'the issuer answered: invalid_grant. Sign in again',
  ],
  [{ 'client-id': undefined }, 'that takes idp-issuer-url, client-id'],
  [
    { 'idp-certificate-authority': undefined },
    'not signed by a trusted authority',
  ],
])(
  'says why %j cannot be renewed, and leaves the file',
  async (config, cause) => {
    const { whoAmI, text } = await signIn(config);
    const before = text();
    const error = await whoAmI().catch(thrown => thrown);
    expect(error.kind).toBe('Unauthorized');
    expect(error.message).toContain('user "dev": cannot renew the OIDC token');
    expect(error.message).toContain(cause);
    expect(text()).toBe(before);
  },
);
