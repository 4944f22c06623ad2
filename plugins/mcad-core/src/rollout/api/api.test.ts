import { toCrd } from '../../kube';
import { MINUTE, SECOND, template } from '../__fixtures__/manifests';
import { readStrategy } from '../strategy';
import { ROLLOUT_CRDS } from './kinds';
import { validateRollout, validateRolloutSetting } from './validation';

const withStrategy = (strategy: unknown) => ({
  spec: { template: template('v1'), strategy },
});
const fieldsOf = (manifest: object) =>
  validateRollout(manifest).map(({ field }) => field);

describe('a strategy', () => {
  it('is completed in memory', () => {
    expect(
      readStrategy(withStrategy({ canary: {}, rollingUpdate: null })).strategy,
    ).toEqual({
      historyLimit: 10,
      period: 10 * SECOND,
      onDelete: false,
      surges: false,
      minReady: 0,
      maxUnavailable: 1,
      maxStuck: 0,
      maxCreations: 250,
      slowStart: { interval: MINUTE, increase: 1 },
      canary: {
        replicas: 1,
        nodeSelector: {},
        spreadKeys: [],
        promotion: { duration: 10 * MINUTE, noRestartsDuration: 5 * MINUTE },
        autoPause: { enabled: true, maxRestarts: 2 },
        autoFail: {
          maxRestarts: 5,
          maxRestartsSpan: Infinity,
          timeout: Infinity,
        },
      },
      safeguards: {
        verdicts: {
          nodeHealth: { action: 'Fail', grace: '1m', only: 'Ready' },
          resources: { action: 'Fail', grace: '2m' },
        },
        maxUnready: 10 * MINUTE,
        maxRestarts: 2,
        startGrace: MINUTE,
        quiet: MINUTE,
        settle: 10 * SECOND,
      },
    });
  });

  it.each<[string, object]>([
    [
      'rollingUpdate.maxUnavailable',
      { rollingUpdate: { maxUnavailable: '5' } },
    ],
    ['rollingUpdate.maxUnavailable', { rollingUpdate: { maxUnavailable: -1 } }],
    [
      'rollingUpdate.slowStartIntervalDuration',
      { rollingUpdate: { slowStartIntervalDuration: '0s' } },
    ],
    [
      'rollingUpdate.slowStartAdditiveIncrease',
      { rollingUpdate: { slowStartAdditiveIncrease: '0%' } },
    ],
    ['reconcileFrequency', { reconcileFrequency: '10 seconds' }],
    [
      'canary.noRestartsDuration',
      { canary: { noRestartsDuration: '99999999999h' } },
    ],
    ['canary.validationMode', { canary: { validationMode: 'Manual' } }],
    [
      'canary.autoFail.maxRestarts',
      { canary: { autoPause: { maxRestarts: 6 } } },
    ],
    [
      'canary.autoFail.canaryTimeout',
      { canary: { autoFail: { canaryTimeout: '10m' } } },
    ],
    [
      'canary.duration',
      { canary: { validationMode: 'manual', duration: '1m' } },
    ],
    [
      'canary.noRestartsDuration',
      { canary: { validationMode: 'manual', noRestartsDuration: '1m' } },
    ],
    [
      'canary.nodeSelector',
      { canary: { nodeSelector: { matchLabels: { 'not a key': 'x' } } } },
    ],
    [
      'canary.nodeSelector.matchExpressions[0]',
      {
        canary: {
          nodeSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] },
        },
      },
    ],
  ])('is refused by the name of its field: %s in %j', (field, strategy) => {
    expect(fieldsOf(withStrategy(strategy))).toEqual([
      `spec.strategy.${field}`,
    ]);
  });

  it.each<[string, object]>([
    ['equal limits on restarts', { autoPause: { maxRestarts: 5 } }],
    [
      'any limit on restarts when auto-fail is off',
      { autoPause: { maxRestarts: 9 }, autoFail: { enabled: false } },
    ],
    [
      'manual mode with a time-out',
      { validationMode: 'manual', autoFail: { canaryTimeout: '1m' } },
    ],
    [
      "manual mode with the defaults that DataDog's controller stored",
      {
        validationMode: 'manual',
        duration: '10m0s',
        noRestartsDuration: '5m0s',
      },
    ],
  ])('may have %s', (_, canary) => {
    expect(fieldsOf(withStrategy({ canary }))).toEqual([]);
  });
});

describe('a manifest', () => {
  const withContainer = (container: object) => ({
    spec: { template: { spec: { containers: [container] } } },
  });

  it.each<[string, object]>([
    ['spec', {}],
    [
      'metadata.name',
      { ...withStrategy({}), metadata: { name: 'a'.repeat(64) } },
    ],
    ['spec.template.spec.containers[0].image', withContainer({ name: 'a' })],
    [
      'spec.template.spec.containers[0].resources.limits.cpu',
      withContainer({
        name: 'a',
        image: 'b',
        resources: { limits: { cpu: 'x' } },
      }),
    ],
  ])('is refused for its %s', (field, manifest) => {
    expect(fieldsOf(manifest)).toEqual([field]);
  });

  it('of a Setting must name its ExtendedDaemonSet', () => {
    expect(
      validateRolloutSetting({ spec: { reference: {}, nodeSelector: {} } }),
    ).toMatchObject([{ field: 'spec.reference.name' }]);
  });
});

describe('the CRDs', () => {
  const [daemonSet, replicaSet] = ROLLOUT_CRDS.map(
    each =>
      (toCrd(each) as any).spec.versions[0].schema.openAPIV3Schema.properties,
  );

  it('default nothing that manual mode forbids', () => {
    const { canary, rollingUpdate } =
      daemonSet.spec.properties.strategy.properties;
    expect(rollingUpdate.default).toEqual({});
    expect(canary.default).toBeUndefined();
    expect(canary.properties.replicas.default).toBe(1);
    expect(canary.properties.duration.default).toBeUndefined();
    expect(canary.properties.noRestartsDuration.default).toBeUndefined();
  });

  it('give a new object a status that is not taken for ready', () => {
    expect(daemonSet.status.default).toEqual({ observedGeneration: -1 });
  });

  it('keep unknown fields at every level of a template', () => {
    const closed = (schema: any): unknown[] => [
      ...(schema.properties && !schema['x-kubernetes-preserve-unknown-fields']
        ? [schema]
        : []),
      ...Object.values(schema.properties ?? {}).flatMap(closed),
      ...(schema.items ? closed(schema.items) : []),
    ];
    expect(
      [daemonSet, replicaSet].flatMap(({ spec }) =>
        closed(spec.properties.template),
      ),
    ).toEqual([]);
  });
});

it('refuses a template that is nested too deeply, before it walks it', () => {
  const extra = JSON.parse(`${'['.repeat(9000)}${']'.repeat(9000)}`);
  expect(
    validateRollout({ spec: { template: { ...template('v1'), extra } } }),
  ).toEqual([
    { field: 'spec', message: 'must not be nested more than 64 levels deep' },
  ]);
});
