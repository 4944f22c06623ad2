import { actOnMember } from '@mcad/client';
import {
  memberActionPermissions,
  memberActionSchema,
  memberAddressSchema,
  type ActionResponse,
} from '@mcad/common';
import type { AuthorizedRouter, RouterOptions } from '../http/AuthorizedRouter';
import { linkTo } from '../http/locate';

/** The route for a hub's members. A member serves every namespace, so a right in some is not enough. */
export function addMemberRoutes(
  routes: AuthorizedRouter,
  { clusters }: RouterOptions,
): void {
  routes.post(
    '/members/:cluster/:name/actions',
    {
      needs: memberActionPermissions,
      audit: 'member-action',
      address: memberAddressSchema,
      input: memberActionSchema,
    },
    async ({ at, input: { action, ...guard }, author }) => {
      const { link } = linkTo(clusters, at.cluster);
      const options = { ...guard, author };
      const result = await actOnMember(link.client, at.name, action, options);
      link.queue.members?.noteWrite(result.object);
      return {
        message: `${at.name}: ${result.message}`,
      } satisfies ActionResponse;
    },
  );
}
