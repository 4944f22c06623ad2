import { queuedJob } from '../../__fixtures__/queuedObjects';
import { meta, NOW, wrapper } from '../../__fixtures__/queueObjects';
import { plainJob } from '../../__fixtures__/workloads';
import { namespacedType, toTimestamp } from '../../kube';
import { isRestoredSince, readWrapper, sharedContentOf } from '../model';
import { asWrapper } from '../queued/asWrapper';
import { childTypesOf } from './children';
import {
  isFillingVolumes,
  planReclaim,
  readRestored,
  tiesOfObject,
  tiesOfWrapper,
} from './planReclaim';

const CLAIM = 'PersistentVolumeClaim';
const LABEL = { 'velero.io/restore-name': 'r' };
const item = (kind, metadata) => ({ apiVersion: 'v1', kind, metadata });
const config = { ...item('ConfigMap', { name: 'conf' }), data: { a: 'b' } };
const shared = item(CLAIM, {
  name: 'shared',
  annotations: { 'mcad.dev/shared': 'true' },
});
const ITEMS = [
  item(CLAIM, { name: 'data' }),
  item(CLAIM, { generateName: 'scratch-' }),
  shared,
  config,
  plainJob(),
];
const restoredWrapper = (labels = LABEL) =>
  readWrapper(
    wrapper('w', ITEMS, {
      metadata: { labels, creationTimestamp: toTimestamp(NOW) },
    }),
  );

const back = (kind, name, { labels = {}, ...metadata } = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: meta(name, {
    labels: {
      ...LABEL,
      'mcad.dev/appwrapper-uid': 'former',
      'appwrapper.mcad.ibm.com': 'w',
      ...labels,
    },
    ...metadata,
  }),
});
const madeByAnother = manifest => ({
  labels: { 'appwrapper.mcad.ibm.com': 'other' },
  annotations: { 'mcad.dev/content-digest': sharedContentOf(manifest) },
});
const OTHER = { kind: 'AppWrapper', uid: 'uid-other' };

function plan(objects, filling?) {
  const { changes, obstacle } = planReclaim(
    restoredWrapper(),
    objects,
    filling,
  );
  const verbs = changes.map(
    ({ object, ownerReferences }) =>
      `${ownerReferences?.map(({ uid }) => uid) ?? 'delete'} ${object.metadata.name}`,
  );
  return { verbs, obstacle };
}

const ALL = [
  back(CLAIM, 'data'),
  back(CLAIM, 'scratch-bcdfg'),
  back('ConfigMap', 'conf'),
  back('Pod', 'j-x'),
  back('Job', 'j'),
];
const ADOPTIONS = ['uid-w data', 'uid-w scratch-bcdfg'];

it('adopts the claims, and deletes the rest before it starts', () => {
  expect(plan(ALL)).toEqual({
    verbs: [...ADOPTIONS, 'delete conf', 'delete j-x', 'delete j'],
    obstacle: expect.stringContaining('is still being deleted'),
  });
  expect(plan(ALL.slice(0, 2)).obstacle).toBeUndefined();
});

it('waits for what is being deleted, and asks only once', () => {
  const deletionTimestamp = toTimestamp(NOW);

  expect(plan([back('Job', 'j', { deletionTimestamp })])).toEqual({
    verbs: [],
    obstacle: expect.stringContaining('Job "j"'),
  });
});

it('stops only the Job while files are copied back', () => {
  expect(plan(ALL, 'j-x')).toEqual({
    verbs: [...ADOPTIONS, 'delete j'],
    obstacle: expect.stringContaining('volumes of pod "j-x"'),
  });
});

it.each([
  [true, {}],
  [true, { running: {} }],
  [true, { terminated: { exitCode: 137 } }],
  [false, { terminated: { exitCode: 0 } }],
])('files are being copied: %s, with an init container in %j', (is, state) => {
  const name = 'restore-wait';
  const status = { initContainerStatuses: [{ name, state }] };

  expect(
    isFillingVolumes({ spec: { initContainers: [{ name }] }, status }),
  ).toBe(is);
});

it('knows what it shares by its content, and joins the other owners once', () => {
  const claim = ownerReferences =>
    back(CLAIM, 'shared', { ...madeByAnother(shared), ownerReferences });

  expect(plan([claim(undefined)]).verbs).toEqual(['uid-w shared']);
  expect(plan([claim([OTHER])]).verbs).toEqual(['uid-other,uid-w shared']);
  expect(plan([claim([{ ...OTHER, uid: 'uid-w' }])]).verbs).toEqual([]);
  expect(
    plan([back('ConfigMap', 'conf', madeByAnother(config))]).verbs,
  ).toEqual(['delete conf']);
});

it.each([
  ['was not restored', { labels: { 'velero.io/restore-name': undefined } }],
  ['mcad did not make', { labels: { 'mcad.dev/appwrapper-uid': undefined } }],
  ['names another wrapper', { labels: { 'appwrapper.mcad.ibm.com': 'x' } }],
  ['has an owner', { ownerReferences: [OTHER] }],
])('leaves alone an object that %s', (_, metadata) => {
  const objects = ALL.map(each =>
    back(each.kind, each.metadata.name, metadata),
  );

  expect(plan(objects)).toEqual({ verbs: [] });
});

it('leaves alone what is none of its items', () => {
  expect(plan([back(CLAIM, 'else'), back('Job', 'else')]).verbs).toEqual([]);
});

it('believes the label only where a policy has guarded it', () => {
  expect(isRestoredSince(restoredWrapper(), NOW)).toBe(true);
  expect(isRestoredSince(restoredWrapper(), NOW + 1000)).toBe(false);
  expect(isRestoredSince(restoredWrapper({}), 0)).toBe(false);
});

describe("an operator's restored child", () => {
  const podsOf = name => ({
    pods: {
      metadata: { labels: { 'appwrapper.mcad.ibm.com': name } },
      spec: { containers: [] },
    },
  });
  const child = (kind, labels, spec?) =>
    readRestored(namespacedType('x/v1', kind, 'x'), {
      metadata: meta('child', { labels: { ...LABEL, ...labels } }),
      spec: { ...podsOf('w'), ...spec },
    });
  const ofJobSet = (name, spec?) =>
    child('Job', { 'jobset.sigs.k8s.io/jobset-name': name }, spec);
  const ofRayJob = (kind, spec?) =>
    child(
      kind,
      {
        'ray.io/originated-from-crd': 'RayJob',
        'ray.io/originated-from-cr-name': 'p',
      },
      spec,
    );
  const templated = key => ({
    template: { metadata: { labels: { [key]: 'p' } } },
  });
  const step = templated('trainer.kubeflow.org/trainjob-ancestor-step');
  const holding = (kind, metadata = { name: 'p' }) => ({
    ...restoredWrapper(),
    items: [{ manifest: item(kind, metadata) }],
  });
  const isDeleted = (holder, object) =>
    tiesOfObject(object).some(tie => tiesOfWrapper(holder).includes(tie)) &&
    childTypesOf(holder.items[0].manifest).some(t => t.kind === object.kind) &&
    planReclaim(holder, [object]).changes.length === 1;

  it.each([
    ['JobSet', ofJobSet('p')],
    ['TrainJob', ofJobSet('p')],
    ['TrainJob', child('JobSet', {}, { replicatedJobs: [step] })],
    ['RayJob', ofRayJob('RayCluster')],
    ['RayJob', ofRayJob('Job')],
    ['MPIJob', child('Job', {}, templated('training.kubeflow.org/job-name'))],
    [
      'LeaderWorkerSet',
      child('StatefulSet', { 'leaderworkerset.sigs.k8s.io/name': 'p' }),
    ],
  ])('is deleted for a %s, and for none of another name', (kind, object) => {
    const name = object.kind === 'JobSet' ? 'child' : 'p';

    expect(isDeleted(holding(kind, { name }), object)).toBe(true);
    expect(planReclaim(holding(kind, { name: 'q' }), [object]).changes).toEqual(
      [],
    );
  });

  it.each([['other'], [undefined]])(
    "is left alone by a wrapper that only has its parent's name, with pods of %s",
    owner => {
      const labels = { 'appwrapper.mcad.ibm.com': owner };
      const found = [
        ofJobSet('p-bcdfg', podsOf(owner)),
        back('JobSet', 'p-bcdfg', { labels }),
      ];

      for (const metadata of [{ name: 'p-bcdfg' }, { generateName: 'p-' }])
        expect(planReclaim(holding('JobSet', metadata), found)).toEqual({
          changes: [],
        });
    },
  );

  it('goes with its restored parent if its pods name no wrapper', () => {
    const found = [ofRayJob('Job', podsOf(undefined)), back('RayJob', 'p')];

    expect(planReclaim(holding('RayJob'), found).changes).toEqual(
      found.map(object => ({ object })),
    );
  });

  it('is found by a generated name', () => {
    const holder = holding('JobSet', { generateName: 'p-' });

    expect(isDeleted(holder, ofJobSet('p-bcdfg'))).toBe(true);
    expect(planReclaim(holder, [ofJobSet('p-other-set')]).changes).toEqual([]);
  });
});

it('deletes the pods of a queued Job by its former UID, and never the Job', () => {
  const annotations = { 'mcad.dev/status': '{"uid":"former"}' };
  const { labels } = back('Job', 'w').metadata;
  const object = queuedJob({ metadata: { labels, annotations } });
  const queued = readWrapper(asWrapper(object));
  const others = { labels: { 'mcad.dev/appwrapper-uid': 'other' } };
  const found = [object, back('Pod', 'its'), back('Pod', 'not', others)];

  expect(isRestoredSince(queued, 0)).toBe(true);
  expect(planReclaim(queued, found).changes).toEqual([{ object: found[1] }]);
});
