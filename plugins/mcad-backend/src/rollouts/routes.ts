import { readRolloutLogs } from '@mcad/client';
import {
  addressSchema,
  diffQuerySchema,
  rolloutActionPermissions,
  rolloutActionSchema,
  rolloutContentsPermission,
  rolloutLogQuerySchema,
  rolloutLogsPermission,
  rolloutQuerySchema,
  rolloutReadPermission,
  wrapperReadPermission,
  type ActionResponse,
  type AgentLogs,
} from '@mcad/common';
import { keyOf } from '@mcad/core';
import { stripVTControlCharacters } from 'node:util';
import type { Desk, RouterOptions } from '../http/Desk';
import { parseInput, parseQuery } from '../http/errors';
import { catchUp, linkTo, locate } from '../http/locate';
import { rethrowScrubbed, scrub } from '../redaction/scrub';
import { asSentence } from './asSentence';
import { listRollouts } from './listRollouts';
import { ROLLOUT, rolloutSecrets } from './rolloutKind';
import { rolloutPage } from './rolloutPage';
import { takeAction } from './takeAction';
import { templateDiff } from './templateDiff';

const ONE = '/rollouts/:cluster/:namespace/:name';
/** How long a click waits for the controller to see a new spec, and then to act. */
const PATIENCE_MS = 3000;

/** The routes for roll-outs. */
export function addRolloutRoutes(
  desk: Desk,
  { clusters, owners }: RouterOptions,
): void {
  desk.get(
    '/rollouts',
    { needs: [rolloutReadPermission], topic: 'rollouts' },
    ({ request, grant }) =>
      listRollouts(
        { clusters, owners, grant },
        parseQuery(rolloutQuerySchema, request.query),
      ),
  );

  desk.get(
    ONE,
    {
      needs: [rolloutReadPermission],
      consults: {
        jobs: wrapperReadPermission,
        contents: rolloutContentsPermission,
        logs: rolloutLogsPermission,
        ...rolloutActionPermissions,
      },
      topic: 'rollouts',
    },
    ({ request, grants }) => {
      const at = parseInput(addressSchema, request.params);
      const placed = { ...at, owners: owners.of(at.cluster, at.namespace) };
      return rolloutPage(locate(clusters, ROLLOUT, at), placed, grants);
    },
  );

  desk.get(
    `${ONE}/diff`,
    { needs: [rolloutReadPermission, rolloutContentsPermission] },
    ({ request }) => {
      const at = parseInput(addressSchema, request.params);
      const { from } = parseQuery(diffQuerySchema, request.query);
      const { link, object } = locate(clusters, ROLLOUT, at);
      return templateDiff(object, link.rollouts.replicaSetsNear(object), from);
    },
  );

  desk.get(
    `${ONE}/logs`,
    {
      needs: [rolloutReadPermission, rolloutLogsPermission],
      audit: 'log-read',
    },
    async ({ request }): Promise<AgentLogs> => {
      const at = parseInput(addressSchema, request.params);
      const query = parseQuery(rolloutLogQuerySchema, request.query);
      const { link, object } = locate(clusters, ROLLOUT, at);
      const { replicaSets } = link.rollouts.detailsOf(object);
      const choice = { ...query, previous: query.previous === 'true' };
      const { revision, logs, notes } = await readRolloutLogs(
        link.client,
        at,
        choice,
      );
      const plain = logs.map(log => ({
        ...log,
        text: stripVTControlCharacters(log.text),
      }));
      return scrub(
        { revision, logs: plain, notes },
        rolloutSecrets(object, ...replicaSets),
      );
    },
  );

  desk.post(
    `${ONE}/actions`,
    { needs: rolloutActionPermissions, audit: 'rollout-action' },
    async ({ request, author }): Promise<ActionResponse> => {
      const at = parseInput(addressSchema, request.params);
      const { action, revision, wave, uid, seen } = parseInput(
        rolloutActionSchema,
        request.body,
      );
      const { link } = linkTo(clusters, at.cluster);
      const cached = link.rollouts.rollouts.get(keyOf({ metadata: at }));
      const { message, pending } = await takeAction(link.client, at, action, {
        author,
        seenRevision: revision,
        seenWave: wave,
        seen,
        uid,
        patienceMs: PATIENCE_MS,
      }).catch(rethrowScrubbed(cached ? rolloutSecrets(cached) : []));
      await catchUp(link, ROLLOUT, at);
      return { message: asSentence(message), pending };
    },
  );
}
