import { createRouteRef } from '@backstage/core-plugin-api';

/** The name of the plugin in the sidebar, the header and on an entity. */
export const PLUGIN_TITLE = 'Jobs & roll-outs';

/** The overview. Both frontend systems take this kind of reference. */
export const rootRouteRef = createRouteRef({ id: 'mcad' });
