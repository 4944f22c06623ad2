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
import { stripVTControlCharacters } from 'node:util';
import type { AuthorizedRouter, RouterOptions } from '../http/AuthorizedRouter';
import { actOn, locate } from '../http/locate';
import { scrub } from '../redaction/scrub';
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
  routes: AuthorizedRouter,
  { clusters, owners }: RouterOptions,
): void {
  routes.get(
    '/rollouts',
    {
      needs: [rolloutReadPermission],
      topic: 'rollouts',
      input: rolloutQuerySchema,
    },
    ({ input, grant }) => listRollouts({ clusters, owners, grant }, input),
  );

  routes.get(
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
      address: addressSchema,
    },
    ({ at, grants }) => {
      const placed = { ...at, owners: owners.of(at.cluster, at.namespace) };
      return rolloutPage(locate(clusters, ROLLOUT, at), placed, grants);
    },
  );

  routes.get(
    `${ONE}/diff`,
    {
      needs: [rolloutReadPermission, rolloutContentsPermission],
      address: addressSchema,
      input: diffQuerySchema,
    },
    ({ at, input: { from } }) => {
      const { link, object } = locate(clusters, ROLLOUT, at);
      return templateDiff(object, link.rollouts.replicaSetsNear(object), from);
    },
  );

  routes.get(
    `${ONE}/logs`,
    {
      needs: [rolloutReadPermission, rolloutLogsPermission],
      audit: 'log-read',
      address: addressSchema,
      input: rolloutLogQuerySchema,
    },
    async ({ at, input: query }): Promise<AgentLogs> => {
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

  routes.post(
    `${ONE}/actions`,
    {
      needs: rolloutActionPermissions,
      audit: 'rollout-action',
      address: addressSchema,
      input: rolloutActionSchema,
    },
    async ({ at, input, author }): Promise<ActionResponse> => {
      const { action, revision: seenRevision, wave: seenWave, ...rest } = input;
      const options = { ...rest, author, seenRevision, seenWave };
      const { message, pending } = await actOn(clusters, ROLLOUT, at, client =>
        takeAction(client, at, action, { ...options, patienceMs: PATIENCE_MS }),
      );
      return { message: asSentence(message), pending };
    },
  );
}
