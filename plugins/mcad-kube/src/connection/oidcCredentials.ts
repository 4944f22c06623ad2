import { accessSync, constants, writeFileSync } from 'node:fs';
import { visit } from 'yaml';
import { isRecord } from '../objects';
import { networkError } from '../transport/networkError';
import { Pools } from '../transport/Pools';
import type { CredentialSource, Environment } from './Connection';
import { ExpiringCredentials } from './ExpiringCredentials';
import { readText } from './files';
import { beside, mergeKubeconfigs, named, parseYaml } from './kubeconfig';
import { readAuthority } from './pem';
import { proxyFromEnvironment } from './proxy';
import { bearer } from './storedCredentials';

const TIMEOUT_MS = 30_000;
const RECHECK_AFTER_MS = 60_000;

type Provider = Record<string, string | undefined>;

/** Two contexts may share a user, and many issuers take a refresh token only once. */
let lastRenewal: Promise<unknown> = Promise.resolve();

async function askIssuer(
  url: string,
  { ca, env }: { ca?: string; env: Environment },
  post?: { form: Record<string, string>; authorization?: string },
) {
  if (!URL.canParse(url)) throw new Error(`"${url}" is not a URL`);
  const issuer = {
    server: url,
    trust: { ca },
    proxyUrl: proxyFromEnvironment(url, env),
  };
  const { origin, pathname, search } = new URL(url);
  const pools = new Pools(issuer);
  try {
    const { statusCode, body } = await pools.get('requests', {}).request({
      origin,
      path: pathname + search,
      method: 'GET',
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...(post && {
        method: 'POST',
        headers: {
          'content-type': 'application/x-www-form-urlencoded',
          authorization: post.authorization,
        },
        body: String(new URLSearchParams(post.form)),
      }),
    });
    const answer = await body.json().catch(() => undefined);
    return {
      error: `status ${statusCode}`,
      ...(isRecord(answer) && answer),
    } as Provider;
  } catch (error) {
    throw networkError(issuer, error);
  } finally {
    await pools.destroy();
  }
}

/** client-node's own request sends no client secret, and knows nothing of proxies. */
async function redeem(provider: Provider, file: string, env: Environment) {
  const {
    'client-id': id = '',
    'client-secret': secret,
    'idp-issuer-url': issuer = '',
  } = provider;
  const field = 'idp-certificate-authority';
  const route = {
    env,
    ca: readAuthority(
      field,
      beside(file, provider[field]),
      provider[`${field}-data`],
    ),
  };
  const wellKnown = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const { token_endpoint: url, error } = await askIssuer(wellKnown, route);
  if (!url) throw new Error(`${wellKnown} names no token endpoint (${error})`);

  const form = {
    grant_type: 'refresh_token',
    refresh_token: provider['refresh-token'] ?? '',
  };
  const basic = btoa([id, secret ?? ''].map(encodeURIComponent).join(':'));
  // Issuers differ in where they want the client named, so kubectl tries both ways too.
  const first = await askIssuer(url, route, {
    form,
    authorization: `Basic ${basic}`,
  });
  if (first.id_token || first.access_token) return first;
  return askIssuer(url, route, {
    form: { ...form, client_id: id, ...(secret && { client_secret: secret }) },
  });
}

/** Changes nothing else in the file, which others may have written meanwhile. */
function saveTokens(
  file: string,
  spent: string,
  { id_token, refresh_token }: Provider,
) {
  const document = parseYaml(readText(file, 'the kubeconfig'));
  visit(document, {
    Map(_, map) {
      if (map.get('refresh-token') !== spent) return;
      if (id_token) map.set('id-token', id_token);
      if (refresh_token) map.set('refresh-token', refresh_token);
    },
  });
  writeFileSync(file, document.toString({ lineWidth: 0 }));
}

async function renew(provider: Provider, file: string, env: Environment) {
  try {
    accessSync(file, constants.W_OK);
  } catch {
    throw new Error('the file is read-only, so the new tokens would be lost');
  }
  const answer = await redeem(provider, file, env);
  if (answer.id_token || answer.refresh_token)
    saveTokens(file, provider['refresh-token'] ?? '', answer);
  if (answer.id_token) return answer;
  const why = answer.access_token
    ? 'no id_token'
    : (answer.error_description ?? answer.error);
  throw new Error(`the issuer answered: ${why}. Sign in again`);
}

/** The ID token of the `oidc` auth-provider. As in kubectl, a renewed one is saved in the kubeconfig. */
export function oidcCredentials(
  name: string,
  file: string,
  certificate: CredentialSource,
  env: Environment,
): CredentialSource {
  const issue = async (refused?: string) => {
    const { OpenIDConnectAuth } =
      await import('@kubernetes/client-node/dist/oidc_auth.js');
    // kubectl may have renewed the tokens since we last looked.
    const { users } = await mergeKubeconfigs([
      { file, text: readText(file, 'the kubeconfig') },
    ]);
    const config = { ...named(users, name)?.user['auth-provider']?.config };
    const held = config['id-token'];
    // The library renews a token that it cannot read, but not one that is missing.
    if (!held || bearer(held) === refused) config['id-token'] = 'expired';
    const headers = { Authorization: '' };
    await new OpenIDConnectAuth().applyAuthentication(
      { name, authProvider: { config } },
      { headers },
      { refresh: () => renew(config, file, env) },
    );
    if (!headers.Authorization)
      throw new Error('that takes idp-issuer-url, client-id and refresh-token');
    const token = config['id-token'] ?? '';
    const expiry = OpenIDConnectAuth.expirationFromToken(token) * 1000;
    return {
      credentials: {
        ...(await certificate.get()),
        authorization: bearer(token),
      },
      // By a clock that is ahead, even a new token may have expired.
      expiresAt: expiry > Date.now() ? expiry : Date.now() + RECHECK_AFTER_MS,
    };
  };
  return new ExpiringCredentials((_, previous) => {
    const issued = lastRenewal.then(() => issue(previous?.authorization));
    lastRenewal = issued.catch(() => undefined);
    return issued;
  }, `${file}: user "${name}": cannot renew the OIDC token`);
}
