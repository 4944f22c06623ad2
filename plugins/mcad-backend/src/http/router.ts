import {
  clusterReadPermission,
  memberActionPermissions,
  type ClusterList,
} from '@mcad/common';
import express, { type RequestHandler, type Router } from 'express';
import PromiseRouter from 'express-promise-router';
import { memberRows } from '../members/memberRows';
import { addMemberRoutes } from '../members/routes';
import { addRolloutRoutes } from '../rollouts/routes';
import { addWrapperRoutes } from '../wrappers/routes';
import { Desk, type RouterOptions } from './Desk';
import { badInput } from './errors';

const readJson = express.json({ limit: '4kb' });

const jsonBody: RequestHandler = (request, response, next) =>
  readJson(request, response, error =>
    next(error && badInput('body', 'expected a JSON object of at most 4 kB')),
  );

/** Every route of the plugin. `apiPaths` in `@mcad/common` lists them. */
export function createRouter(options: RouterOptions): Router {
  const { clusters } = options;
  const desk = new Desk(options);
  const router = PromiseRouter();

  // Backstage's own barrier can be turned off. This one cannot.
  router.use((request, response, next) => {
    response.set('Cache-Control', 'no-store');
    desk.credentials(request).then(() => next(), next);
  });
  router.use(jsonBody);

  router.get('/clusters', async (request, response) => {
    const { read, ...grants } = await desk.viewer(request, 'clusters', {
      read: clusterReadPermission,
      ...memberActionPermissions,
    });
    read.demand();
    response.json({
      clusters: clusters
        .list()
        .filter(({ name }) => read.reaches(name))
        .map(cluster => ({
          ...cluster.view(),
          members: memberRows(cluster, grants),
        })),
      notices: clusters.notices,
    } satisfies ClusterList);
  });
  addMemberRoutes(router, desk, options);
  addWrapperRoutes(router, desk, options);
  addRolloutRoutes(router, desk, options);
  return router;
}
