import { actOnMember } from '@mcad/client';
import {
  memberActionPermissions,
  memberActionSchema,
  memberAddressSchema,
  type ActionResponse,
} from '@mcad/common';
import type { Router } from 'express';
import type { Desk, RouterOptions } from '../http/Desk';
import { parseInput } from '../http/errors';
import { linkTo } from '../http/locate';

/** The route for a hub's members. It authorises before it looks anything up. */
export function addMemberRoutes(
  router: Router,
  desk: Desk,
  { clusters }: RouterOptions,
): void {
  router.post('/members/:cluster/:name/actions', async (request, response) => {
    const message = await desk.audited(request, 'member-action', async () => {
      const { cluster, name } = parseInput(memberAddressSchema, request.params);
      const { action, uid } = parseInput(memberActionSchema, request.body);
      // A member serves every namespace, so a right in some of them is not enough.
      const grant = await desk.grant(request, memberActionPermissions[action]);
      grant.demand({ cluster });
      const { link } = linkTo(clusters, cluster);
      const author = await desk.author(request);
      const result = await actOnMember(link.client, name, action, {
        author,
        uid,
      });
      link.queue.members?.noteWrite(result.object);
      return `${name}: ${result.message}`;
    });
    response.json({ message } satisfies ActionResponse);
  });
}
