import type {
  AuthService,
  DiscoveryService,
} from '@backstage/backend-plugin-api';
import { z } from 'zod';
import { CLIENT_OPTIONS, type ClusterSource } from './ClusterSource';
import { ReadOnlyClient } from './ReadOnlyClient';

const TIMEOUT_MS = 10_000;
/** These take a token from the user's browser, and a shared cache has no user. */
const CLIENT_SIDE_PROVIDERS = ['aks', 'google', 'oidc'];

const answerSchema = z.object({
  items: z.array(
    z.object({
      name: z.string(),
      title: z.string().optional(),
      authProvider: z.string().optional(),
    }),
  ),
});

/** The clusters of Backstage's Kubernetes plugin, read through its proxy as this plugin. */
export async function kubernetesPluginClusters(
  { auth, discovery }: { auth: AuthService; discovery: DiscoveryService },
  signal: AbortSignal,
): Promise<ClusterSource[]> {
  const signIn = async () => {
    const { token } = await auth.getPluginRequestToken({
      onBehalfOf: await auth.getOwnServiceCredentials(),
      targetPluginId: 'kubernetes',
    });
    return { authorization: `Bearer ${token}` };
  };
  const base = await discovery.getBaseUrl('kubernetes');
  const response = await fetch(`${base}/clusters`, {
    headers: await signIn(),
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`it answered with status ${response.status}`);
  }
  const { items } = answerSchema.parse(await response.json());
  return items.map(({ name, title, authProvider = '' }) => ({
    name,
    title,
    source: 'kubernetes',
    async connect(stopped) {
      if (CLIENT_SIDE_PROVIDERS.includes(authProvider)) {
        throw new Error(
          `its authProvider "${authProvider}" works only for a user's browser; list the cluster in mcad.clusters`,
        );
      }
      const headers = async () => ({
        ...(await signIn()),
        'backstage-kubernetes-cluster': name,
      });
      const client = new ReadOnlyClient(
        { url: `${base}/proxy`, headers },
        CLIENT_OPTIONS,
      );
      try {
        await client.checkRights(stopped);
        return client;
      } catch (error) {
        await client.close();
        throw error;
      }
    },
  }));
}
