import { actOnWrapper } from '@mcad/client';
import {
  logQuerySchema,
  podAddressSchema,
  readNameInPath,
  wrapperAddressSchema,
  wrapperActionPermissions,
  wrapperActionSchema,
  wrapperLogsPermission,
  wrapperQuerySchema,
  wrapperReadPermission,
  type ActionResponse,
} from '@mcad/common';
import { APP_WRAPPERS, keyOf, LEGACY_APP_WRAPPERS } from '@mcad/core';
import type { Request, Router } from 'express';
import type { Desk, RouterOptions } from '../http/Desk';
import { parseInput, parseQuery } from '../http/errors';
import { cacheAt, catchUp, linkTo, locate } from '../http/locate';
import { rethrowScrubbed } from '../redaction/scrub';
import { listWrappers } from './listWrappers';
import { WRAPPER, wrapperSecrets } from './wrapperKind';
import { wrapperLog } from './wrapperLog';
import { wrapperPage } from './wrapperPage';

const ONE = '/wrappers/:cluster/:namespace/:name';

const paramsOf = ({ params }: Request) => ({
  ...params,
  ...readNameInPath(params.name ?? ''),
});

/** The routes for wrappers. Each authorises before it looks anything up. */
export function addWrapperRoutes(
  router: Router,
  desk: Desk,
  { clusters, owners }: RouterOptions,
): void {
  router.get('/wrappers', async (request, response) => {
    const query = parseQuery(wrapperQuerySchema, request.query);
    const { read } = await desk.viewer(request, 'wrappers', {
      read: wrapperReadPermission,
    });
    read.demand();
    response.json(listWrappers({ clusters, owners, grant: read }, query));
  });

  router.get(ONE, async (request, response) => {
    const at = parseInput(wrapperAddressSchema, paramsOf(request));
    const grants = await desk.viewer(request, 'wrappers', {
      read: wrapperReadPermission,
      logs: wrapperLogsPermission,
      ...wrapperActionPermissions,
    });
    grants.read.demand(at);
    const placed = { ...at, owners: owners.of(at.cluster, at.namespace) };
    response.json(wrapperPage(locate(clusters, WRAPPER, at), placed, grants));
  });

  router.get(`${ONE}/pods/:pod/log`, async (request, response) => {
    const log = await desk.audited(request, 'log-read', async () => {
      const { pod, ...at } = parseInput(podAddressSchema, paramsOf(request));
      const query = parseQuery(logQuerySchema, request.query);
      (await desk.grant(request, wrapperLogsPermission)).demand(at);
      return wrapperLog(locate(clusters, WRAPPER, at), pod, query);
    });
    response.json(log);
  });

  router.post(`${ONE}/actions`, async (request, response) => {
    const { message } = await desk.audited(
      request,
      'wrapper-action',
      async () => {
        const at = parseInput(wrapperAddressSchema, paramsOf(request));
        const { uid, onlyIfHarmless, ...action } = parseInput(
          wrapperActionSchema,
          request.body,
        );
        (
          await desk.grant(request, wrapperActionPermissions[action.action])
        ).demand(at);
        const { link } = linkTo(clusters, at.cluster);
        const author = await desk.author(request);
        const cached = cacheAt(link, WRAPPER, at)?.get(keyOf({ metadata: at }));
        const result = await actOnWrapper(link.client, at, action, {
          type: at.group ? LEGACY_APP_WRAPPERS : APP_WRAPPERS,
          author,
          uid,
          onlyIfHarmless,
        }).catch(rethrowScrubbed(cached ? wrapperSecrets(cached) : []));
        await catchUp(link, WRAPPER, at);
        return result;
      },
    );
    response.json({ message } satisfies ActionResponse);
  });
}
