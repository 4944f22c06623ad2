import { actOnWrapper } from '@mcad/client';
import {
  logQuerySchema,
  podAddressSchema,
  readNameInPath,
  rolloutReadPermission,
  wrapperAddressSchema,
  wrapperActionPermissions,
  wrapperActionSchema,
  wrapperContentsPermission,
  wrapperLogsPermission,
  wrapperQuerySchema,
  wrapperReadPermission,
  type ActionResponse,
} from '@mcad/common';
import { APP_WRAPPERS, keyOf, LEGACY_APP_WRAPPERS } from '@mcad/core';
import type { Request } from 'express';
import type { Desk, RouterOptions } from '../http/Desk';
import { parseInput, parseQuery } from '../http/errors';
import { cacheAt, catchUp, linkTo, locate } from '../http/locate';
import { rethrowScrubbed } from '../redaction/scrub';
import { attemptAddressSchema, attemptLog } from './attemptLog';
import { listWrappers } from './listWrappers';
import { WRAPPER, wrapperSecrets } from './wrapperKind';
import { wrapperLog } from './wrapperLog';
import { wrapperPage } from './wrapperPage';

const ONE = '/wrappers/:cluster/:namespace/:name';

const paramsOf = ({ params }: Request) => ({
  ...params,
  ...readNameInPath(params.name ?? ''),
});

/** The routes for wrappers. */
export function addWrapperRoutes(
  desk: Desk,
  { clusters, owners }: RouterOptions,
): void {
  desk.get(
    '/wrappers',
    {
      needs: [wrapperReadPermission],
      consults: { rollouts: rolloutReadPermission },
      topic: 'wrappers',
    },
    ({ request, grant, grants }) =>
      listWrappers(
        { clusters, owners, grant, ...grants },
        parseQuery(wrapperQuerySchema, request.query),
      ),
  );

  desk.get(
    ONE,
    {
      needs: [wrapperReadPermission],
      consults: {
        logs: wrapperLogsPermission,
        rollouts: rolloutReadPermission,
        contents: wrapperContentsPermission,
        ...wrapperActionPermissions,
      },
      topic: 'wrappers',
    },
    ({ request, grant, grants }) => {
      const at = parseInput(wrapperAddressSchema, paramsOf(request));
      const placed = { ...at, owners: owners.of(at.cluster, at.namespace) };
      return wrapperPage(locate(clusters, WRAPPER, at), placed, {
        ...grants,
        read: grant,
      });
    },
  );

  desk.get(
    `${ONE}/pods/:pod/log`,
    { needs: [wrapperLogsPermission], audit: 'log-read' },
    ({ request }) => {
      const { pod, ...at } = parseInput(podAddressSchema, paramsOf(request));
      const query = parseQuery(logQuerySchema, request.query);
      return wrapperLog(locate(clusters, WRAPPER, at), pod, query);
    },
  );

  desk.get(
    `${ONE}/attempts/:attempt/log`,
    { needs: [wrapperLogsPermission], audit: 'log-read' },
    ({ request }) => {
      const { attempt, ...at } = parseInput(
        attemptAddressSchema,
        paramsOf(request),
      );
      return attemptLog(locate(clusters, WRAPPER, at), attempt);
    },
  );

  desk.post(
    `${ONE}/actions`,
    { needs: wrapperActionPermissions, audit: 'wrapper-action' },
    async ({ request, author }): Promise<ActionResponse> => {
      const at = parseInput(wrapperAddressSchema, paramsOf(request));
      const { uid, seen, onlyIfHarmless, ...action } = parseInput(
        wrapperActionSchema,
        request.body,
      );
      const { link } = linkTo(clusters, at.cluster);
      const cached = cacheAt(link, WRAPPER, at)?.get(keyOf({ metadata: at }));
      const { message } = await actOnWrapper(link.client, at, action, {
        type: at.group ? LEGACY_APP_WRAPPERS : APP_WRAPPERS,
        author,
        uid,
        seen,
        onlyIfHarmless,
      }).catch(rethrowScrubbed(cached ? wrapperSecrets(cached) : []));
      await catchUp(link, WRAPPER, at);
      return { message };
    },
  );
}
