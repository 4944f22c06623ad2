import {
  createComponentExtension,
  createPlugin,
  createRoutableExtension,
} from '@backstage/core-plugin-api';
import { MCAD_PLUGIN_ID } from '@mcad/common';
import { mcadApiFactory } from './api/McadClient';
import { rootRouteRef } from './navigation/routes';

/** The plugin for Backstage's older frontend system. */
export const mcadPlugin = createPlugin({
  id: MCAD_PLUGIN_ID,
  apis: [mcadApiFactory],
  routes: { root: rootRouteRef },
});

/** The overview, and below it the pages of wrappers and roll-outs. The tab and the card link to it. */
export const McadPage = mcadPlugin.provide(
  createRoutableExtension({
    name: 'McadPage',
    mountPoint: rootRouteRef,
    component: () =>
      import('./navigation/PagesWithHeader').then(m => m.PagesWithHeader),
  }),
);

/** An entity's wrappers and roll-outs, as a tab. */
export const EntityMcadContent = mcadPlugin.provide(
  createComponentExtension({
    name: 'EntityMcadContent',
    component: {
      lazy: () => import('./entity/EntityTab').then(m => m.EntityTab),
    },
  }),
);

/** A summary of an entity's wrappers and roll-outs, as a card. */
export const EntityMcadCard = mcadPlugin.provide(
  createComponentExtension({
    name: 'EntityMcadCard',
    component: {
      lazy: () => import('./entity/EntityCard').then(m => m.EntityCard),
    },
  }),
);
