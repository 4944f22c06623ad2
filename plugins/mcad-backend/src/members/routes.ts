import { actOnMember } from '@mcad/client';
import {
  memberActionPermissions,
  memberActionSchema,
  memberAddressSchema,
  type ActionResponse,
} from '@mcad/common';
import type { Desk, RouterOptions } from '../http/Desk';
import { parseInput } from '../http/errors';
import { linkTo } from '../http/locate';

/** The route for a hub's members. A member serves every namespace, so a right in some is not enough. */
export function addMemberRoutes(desk: Desk, { clusters }: RouterOptions): void {
  desk.post(
    '/members/:cluster/:name/actions',
    { needs: memberActionPermissions, audit: 'member-action' },
    async ({ request, author }): Promise<ActionResponse> => {
      const { cluster, name } = parseInput(memberAddressSchema, request.params);
      const { action, uid, seen } = parseInput(
        memberActionSchema,
        request.body,
      );
      const { link } = linkTo(clusters, cluster);
      const result = await actOnMember(link.client, name, action, {
        author,
        uid,
        seen,
      });
      link.queue.members?.noteWrite(result.object);
      return { message: `${name}: ${result.message}` };
    },
  );
}
