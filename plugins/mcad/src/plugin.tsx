import {
  ApiBlueprint,
  createFrontendPlugin,
  PageBlueprint,
} from '@backstage/frontend-plugin-api';
import {
  EntityCardBlueprint,
  EntityContentBlueprint,
} from '@backstage/plugin-catalog-react/alpha';
import { MCAD_PLUGIN_ID } from '@mcad/common';
import { mcadApiFactory } from './api/McadClient';
import { isMcadAvailable } from './entity/isMcadAvailable';
import { McadIcon } from './navigation/McadIcon';
import { PLUGIN_TITLE, rootRouteRef } from './navigation/routes';

const api = ApiBlueprint.make({ params: define => define(mcadApiFactory) });

const page = PageBlueprint.make({
  params: {
    path: '/mcad',
    routeRef: rootRouteRef,
    loader: () => import('./navigation/Pages').then(({ Pages }) => <Pages />),
  },
});

const entityContent = EntityContentBlueprint.make({
  params: {
    path: '/mcad',
    title: PLUGIN_TITLE,
    filter: isMcadAvailable,
    loader: () =>
      import('./entity/EntityTab').then(({ EntityTab }) => <EntityTab />),
  },
});

const entityCard = EntityCardBlueprint.make({
  params: {
    type: 'content',
    filter: isMcadAvailable,
    loader: () =>
      import('./entity/EntityCard').then(({ EntityCard }) => <EntityCard />),
  },
});

/** The plugin for Backstage's new frontend system: the pages, an entity tab and an entity card. */
export default createFrontendPlugin({
  pluginId: MCAD_PLUGIN_ID,
  title: PLUGIN_TITLE,
  icon: <McadIcon />,
  routes: { root: rootRouteRef },
  extensions: [api, page, entityContent, entityCard],
});
