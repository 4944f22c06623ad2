// A real Backstage backend for tests and benchmarks. With MAIN_REPLICA, it runs only mcad.
import { createBackend } from '@backstage/backend-defaults';
import { rootHttpRouterServiceFactory } from '@backstage/backend-defaults/rootHttpRouter';
import { WinstonLogger } from '@backstage/backend-defaults/rootLogger';
import {
  coreServices,
  createBackendModule,
  createServiceFactory,
} from '@backstage/backend-plugin-api';
import {
  authProvidersExtensionPoint,
  createProxyAuthenticator,
  createProxyAuthProviderFactory,
} from '@backstage/plugin-auth-node';
import {
  AuthorizeResult,
  isResourcePermission,
} from '@backstage/plugin-permission-common';
import { policyExtensionPoint } from '@backstage/plugin-permission-node/alpha';
import mcadPlugin, {
  createMcadConditionalDecision,
  mcadConditions,
} from '@mcad/backend';
import { MCAD_RESOURCE_TYPE } from '@mcad/common';
import { createRequire } from 'node:module';

/** Signs in whoever is asked for, with a real token. Everyone is in the group team-a. */
const signIn = createBackendModule({
  pluginId: 'auth',
  moduleId: 'test-provider',
  register: env =>
    env.registerInit({
      deps: { providers: authProvidersExtensionPoint },
      async init({ providers }) {
        const factory = createProxyAuthProviderFactory({
          authenticator: createProxyAuthenticator({
            defaultProfileTransform: async () => ({ profile: {} }),
            initialize() {},
            authenticate: async ({ req }) => ({
              result: `user:default/${req.query.user}`,
            }),
          }),
          signInResolver: ({ result: sub }, context) =>
            context.issueToken({
              claims: { sub, ent: [sub, 'group:default/team-a'] },
            }),
        });
        providers.registerProvider({ providerId: 'test', factory });
      },
    }),
});

/** Each user is named for the policy that they get. No user may use the Kubernetes plugin. */
async function decide({ permission }, user) {
  const name = user.info.userEntityRef.split('/')[1];
  if (permission.name.startsWith('kubernetes.'))
    return { result: AuthorizeResult.DENY };
  if (
    name === 'allowed' ||
    !isResourcePermission(permission, MCAD_RESOURCE_TYPE)
  ) {
    return { result: AuthorizeResult.ALLOW };
  }
  const condition = {
    'one-namespace': mcadConditions.inNamespace({ namespaces: ['team-a'] }),
    'one-cluster': mcadConditions.inCluster({ clusters: ['by-url'] }),
    owner: mcadConditions.isOwner({ claims: user.info.ownershipEntityRefs }),
  }[name];
  return condition
    ? createMcadConditionalDecision(permission, condition)
    : { result: AuthorizeResult.DENY };
}

const policy = createBackendModule({
  pluginId: 'permission',
  moduleId: 'test-policy',
  register: env =>
    env.registerInit({
      deps: { policies: policyExtensionPoint },
      init: async ({ policies }) => policies.setPolicy({ handle: decide }),
    }),
});

const backend = createBackend();
backend.add(mcadPlugin);
// The default logger first compiles every config schema, which takes many seconds.
backend.add(
  createServiceFactory({
    service: coreServices.rootLogger,
    deps: {},
    factory: () => WinstonLogger.create({}),
  }),
);
// Backstage folds notifications of one scope into one, so only the requests show a repeat.
backend.add(
  rootHttpRouterServiceFactory({
    configure({ app, applyDefaults, logger }) {
      app.post('/api/notifications', (_request, response, next) => {
        response.on(
          'finish',
          () =>
            response.statusCode === 200 && logger.info('A notification came'),
        );
        next();
      });
      applyDefaults();
    },
  }),
);

const { MAIN_REPLICA, STOCK } = process.env;
if (MAIN_REPLICA) {
  const url = async pluginId => `${MAIN_REPLICA}/api/${pluginId}`;
  backend.add(
    createServiceFactory({
      service: coreServices.discovery,
      deps: {},
      factory: () => ({ getBaseUrl: url, getExternalBaseUrl: url }),
    }),
  );
} else if (STOCK) {
  backend.add(signIn);
  backend.add(require('@backstage/plugin-auth-backend').default);
  backend.add(require('@backstage/plugin-permission-backend').default);
  // The bundle is in node_modules/.cache/mcad.
  const ofExample = createRequire(
    `${__dirname}/../../../examples/portal/backend/`,
  );
  backend.add(
    ofExample('@backstage/plugin-permission-backend-module-allow-all-policy')
      .default,
  );
} else {
  backend.add(signIn);
  backend.add(policy);
  backend.add(require('@backstage/plugin-auth-backend').default);
  backend.add(require('@backstage/plugin-catalog-backend').default);
  backend.add(require('@backstage/plugin-kubernetes-backend').default);
  backend.add(require('@backstage/plugin-notifications-backend').default);
  backend.add(require('@backstage/plugin-permission-backend').default);
  backend.add(require('@backstage/plugin-signals-backend').default);
}

backend.start().then(() => process.stdout.write('The backend has started\n'));
