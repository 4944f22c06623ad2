import type { KubeClient } from './KubeClient';

const SELF_REVIEWS = {
  group: 'authentication.k8s.io',
  version: 'v1',
  kind: 'SelfSubjectReview',
  plural: 'selfsubjectreviews',
  namespaced: false,
};

/** The caller's user name. Undefined if the server does not say. */
export async function whoAmI(client: KubeClient): Promise<string | undefined> {
  type Review = { status?: { userInfo?: { username?: string } } };
  const review = await client
    .create<Review>(SELF_REVIEWS, undefined, {})
    .catch(() => undefined);
  return review?.status?.userInfo?.username;
}
