import { ConfigError } from './ConfigError';
import type { CredentialSource, Environment } from './Connection';
import { execCredentials } from './execCredentials';
import type { Entry } from './kubeconfig';
import type { UserConfig } from './kubeconfigSchema';
import { checkKeyPair, readPem } from './pem';
import { bearer, readBearer, storedCredentials } from './storedCredentials';

function providerToken(provider: NonNullable<UserConfig['auth-provider']>) {
  const token = provider.name === 'oidc' && provider.config?.['id-token'];
  if (token) return bearer(token);
  throw new ConfigError(
    `the auth-provider "${provider.name}" gives no token: use an exec plugin in its place`,
  );
}

async function readAuthorization(user: Entry<UserConfig>) {
  const { token, tokenFile, username, password = '' } = user.config;
  if (username && (token || tokenFile)) {
    throw new ConfigError('set a token or a username, not both');
  }
  if (tokenFile) {
    return readBearer(user.resolve(tokenFile)).catch(error => {
      if (token) return bearer(token);
      throw error;
    });
  }
  if (token) return bearer(token);
  if (username) {
    return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  }
  const provider = user.config['auth-provider'];
  return provider && providerToken(provider);
}

/** The credentials of a kubeconfig's user. As in kubectl, stored ones win over a plugin. */
export async function userCredentials(
  user: Entry<UserConfig>,
  surroundings: { env: Environment; clusterInfo: object },
): Promise<CredentialSource> {
  const stored = await user.explain(() =>
    storedCredentials(async () => {
      const credentials = {
        authorization: await readAuthorization(user),
        cert: await readPem(user, 'client-certificate'),
        key: await readPem(user, 'client-key'),
      };
      checkKeyPair(credentials);
      return credentials;
    }),
  );
  const { authorization, cert } = await stored.get();
  const { exec } = user.config;
  return exec && !authorization && !cert
    ? execCredentials(user, exec, surroundings)
    : stored;
}
