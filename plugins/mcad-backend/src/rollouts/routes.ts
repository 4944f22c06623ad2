import { actOnRollout } from '@mcad/client';
import {
  addressSchema,
  diffQuerySchema,
  rolloutActionPermissions,
  rolloutActionSchema,
  rolloutQuerySchema,
  rolloutReadPermission,
  wrapperReadPermission,
  type ActionResponse,
} from '@mcad/common';
import { keyOf } from '@mcad/core';
import type { Router } from 'express';
import type { Desk, RouterOptions } from '../http/Desk';
import { parseInput, parseQuery } from '../http/errors';
import { catchUp, linkTo, locate } from '../http/locate';
import { rethrowScrubbed } from '../redaction/scrub';
import { asSentence } from './asSentence';
import { listRollouts } from './listRollouts';
import { ROLLOUT, rolloutSecrets } from './rolloutKind';
import { rolloutPage } from './rolloutPage';
import { templateDiff } from './templateDiff';

const ONE = '/rollouts/:cluster/:namespace/:name';
/** How long a click waits for the controller to see a new spec. */
const PATIENCE_MS = 3000;

/** The routes for roll-outs. Each authorises before it looks anything up. */
export function addRolloutRoutes(
  router: Router,
  desk: Desk,
  { clusters, owners }: RouterOptions,
): void {
  router.get('/rollouts', async (request, response) => {
    const query = parseQuery(rolloutQuerySchema, request.query);
    const { read } = await desk.viewer(request, 'rollouts', {
      read: rolloutReadPermission,
    });
    read.demand();
    response.json(listRollouts({ clusters, owners, grant: read }, query));
  });

  router.get(ONE, async (request, response) => {
    const at = parseInput(addressSchema, request.params);
    const grants = await desk.viewer(request, 'rollouts', {
      read: rolloutReadPermission,
      jobs: wrapperReadPermission,
      ...rolloutActionPermissions,
    });
    grants.read.demand(at);
    const placed = { ...at, owners: owners.of(at.cluster, at.namespace) };
    response.json(rolloutPage(locate(clusters, ROLLOUT, at), placed, grants));
  });

  router.get(`${ONE}/diff`, async (request, response) => {
    const at = parseInput(addressSchema, request.params);
    const { from } = parseQuery(diffQuerySchema, request.query);
    (await desk.grant(request, rolloutReadPermission)).demand(at);
    const { link, object } = locate(clusters, ROLLOUT, at);
    response.json(
      templateDiff(object, link.rollouts.replicaSetsNear(object), from),
    );
  });

  router.post(`${ONE}/actions`, async (request, response) => {
    const { message } = await desk.audited(
      request,
      'rollout-action',
      async () => {
        const at = parseInput(addressSchema, request.params);
        const { action, revision, wave, uid } = parseInput(
          rolloutActionSchema,
          request.body,
        );
        (await desk.grant(request, rolloutActionPermissions[action])).demand(
          at,
        );
        const { link } = linkTo(clusters, at.cluster);
        const cached = link.rollouts.rollouts.get(keyOf({ metadata: at }));
        const result = await actOnRollout(link.client, at, action, {
          author: await desk.author(request),
          seenRevision: revision,
          seenWave: wave,
          uid,
          patienceMs: PATIENCE_MS,
        }).catch(rethrowScrubbed(cached ? rolloutSecrets(cached) : []));
        await catchUp(link, ROLLOUT, at);
        return result;
      },
    );
    response.json({ message: asSentence(message) } satisfies ActionResponse);
  });
}
