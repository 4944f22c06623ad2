import { patched, queuedJob, turn } from '../../__fixtures__/queuedObjects';
import { GPU, NOW, pod } from '../../__fixtures__/queueObjects';
import { SETTINGS } from '../../__fixtures__/wrapperSteps';
import { toTimestamp } from '../../kube';
import { WRAPPER_UID_LABEL } from '../api';
import { planStartCheck } from '../lifecycle/startCheck';
import { readWrapper } from '../model';
import { asWrapper, asWrapperIn, whyNotQueued } from './asWrapper';
import { MANAGED_LABEL, STATUS_ANNOTATION } from './names';
import { blockOfObject } from './objectBlocks';
import { releasePatchOf } from './releasePatch';

const on = name => ({
  verdict: {
    admit: true,
    assignment: { podSets: [{ nodes: [{ name, pods: 1 }] }] },
  },
});
const waiting = (reason, available = '0') => ({
  verdict: {
    admit: false,
    waiting: {
      reason,
      message: `${available} free.`,
      shortfalls: [{ resource: GPU, needed: '1', available }],
    },
  },
});
const EVICTION = {
  eviction: { cause: 'Priority', by: 'x', priority: 0, message: 'For x.' },
};
const PODS = { pods: [pod('p', { [GPU]: 1 }, { on: 'a', of: 'w' })] };
const STARTED = { status: { startTime: '2026-03-01T12:00:00Z' } };
const ended = type => ({ status: { conditions: [{ type, status: 'True' }] } });
const annotated = annotations => ({ metadata: { annotations } });
const UNLABELLED = { metadata: { labels: { [MANAGED_LABEL]: null } } };
const ownedBy = (apiVersion, kind) => ({
  metadata: { ownerReferences: [{ apiVersion, kind, controller: true }] },
});

const running = (changes = {}) =>
  patched(turn(queuedJob(changes), on('a')).object, STARTED);

/** Steps until it rests. */
function settled(object, seen = {}) {
  const next = turn(object, seen);
  return next.step.do === 'write' ? settled(next.object, seen) : next;
}

describe('which objects are queued', () => {
  it.each([
    ['a suspended one with the label', {}, undefined],
    ["a CronJob's", ownedBy('batch/v1', 'CronJob'), undefined],
    ["a Job's", ownedBy('batch/v1', 'Job'), undefined],
    ["a Pod's", ownedBy('v1', 'Pod'), undefined],
    ['one with no label', UNLABELLED, 'NotLabelled'],
    ['one that runs already', { spec: { suspend: false } }, 'NotHeld'],
    ["a JobSet's", ownedBy('jobset.x-k8s.io/v1alpha2', 'JobSet'), 'Child'],
    ["a wrapper's", ownedBy('mcad.ibm.com/v1beta1', 'AppWrapper'), 'Child'],
  ])('%s', (_, changes, reason) => {
    expect(whyNotQueued(queuedJob(changes))?.reason).toBe(reason);
    expect(!asWrapper(queuedJob(changes))).toBe(!!reason);
  });

  it("takes the namespace's label for its own", () => {
    const surroundings = { isNamespaceManaged: true };
    expect(asWrapperIn(queuedJob(UNLABELLED), surroundings)).toBeDefined();
  });

  it('keeps one that waits and has lost its label, and puts that back', () => {
    const told = turn(queuedJob(), waiting('NeverFits')).object;
    const { object } = turn(patched(told, UNLABELLED), on('a'));
    expect(object.metadata.labels[MANAGED_LABEL]).toBe('true');
    expect(object.spec.suspend).toBe(false);
  });

  it.each([
    ["another object's", running().metadata.annotations[STATUS_ANNOTATION]],
    ['no JSON', '{'],
    ['null', 'null'],
    ['of another shape', '{"uid":"copy","status":{"mcad":{"items":1}}}'],
  ])('ignores a status that is %s', (_, text) => {
    const annotations = { [STATUS_ANNOTATION]: text };
    const copy = queuedJob({ metadata: { uid: 'copy', annotations } });
    expect(asWrapper(copy).status).toBeUndefined();
  });

  it('puts one on hold that its user had suspended while it ran', () => {
    const wrapper = readWrapper(asWrapper(queuedJob(STARTED)));
    const verdict = { admit: false, waiting: blockOfObject(wrapper, {}) };
    const { object } = turn(queuedJob(STARTED), { verdict });
    expect(object.metadata.annotations['mcad.dev/hold']).toBe('true');
  });

  it.each([
    ['Finished', 'r', true],
    ['Running', 'r', false],
    ['Finished', undefined, false],
  ])(
    'saved as %s, with the restore label %s, is on hold: %s',
    (phase, label, isHeld) => {
      const finishedAt =
        phase === 'Finished' ? '2026-01-01T00:00:00Z' : undefined;
      const saved = { uid: 'former', status: { mcad: { phase, finishedAt } } };
      const metadata = {
        labels: { 'velero.io/restore-name': label },
        annotations: { 'mcad.dev/status': JSON.stringify(saved) },
      };
      const { suspended } = readWrapper(asWrapper(queuedJob({ metadata })));
      expect(suspended).toBe(isHeld);
    },
  );

  it('says on a hub that it cannot be sent anywhere', () => {
    const wrapper = readWrapper(asWrapper(queuedJob()));
    expect(blockOfObject(wrapper, { members: {} }).message).toMatch(/hub/);
  });
});

describe('a queued Job', () => {
  it('is recorded, steered and released by one patch of the version that was judged', () => {
    const { writes, record, object } = turn(queuedJob(), on('a'));
    expect(writes).toHaveLength(1);
    expect(writes[0].patch.metadata.resourceVersion).toBe('1');
    expect(record).toMatchObject({ phase: 'Running', attempts: 1 });
    const { suspend, template } = object.spec;
    expect(suspend).toBe(false);
    expect(template.metadata.labels[WRAPPER_UID_LABEL]).toBe('uid-w');
    expect(Object.keys(writes[0].patch.spec.template.spec).sort()).toEqual([
      'affinity',
      'tolerations',
    ]);
    expect(turn(object).step.do).toBe('rest');
  });

  it('is the same item, of the same generation, once released', () => {
    const [before, after] = [queuedJob(), running()].map(asWrapper);
    expect(after.spec).toEqual(before.spec);
    expect(after.metadata.generation).toBe(before.metadata.generation);
  });

  it('has an Event once for each cause of its wait', () => {
    const first = turn(queuedJob(), waiting('InsufficientResources'));
    expect(first.step.event).toMatchObject({ reason: 'InsufficientResources' });
    const same = turn(first.object, waiting('InsufficientResources', '0.5'));
    expect(same.step.do).toBe('rest');
    const other = turn(first.object, waiting('QuotaExceeded'));
    expect(other.step.event).toMatchObject({ reason: 'QuotaExceeded' });
  });

  it('is suspended when preempted, queues once its pods are gone, and is steered afresh', () => {
    const own = {
      spec: { template: { spec: { tolerations: [{ key: 'k' }] } } },
    };
    const evicted = turn(running(own), { ...PODS, ...EVICTION });
    expect(evicted.writes[0].patch.spec).toEqual({ suspend: true });
    const leaving = settled(evicted.object, PODS);
    expect(leaving.record.phase).toBe('Removing');
    const active = patched(leaving.object, { status: { active: 1 } });
    expect(settled(active).record.phase).toBe('Removing');

    const thawed = turn(leaving.object);
    expect(thawed.writes).toMatchObject([
      { subresource: 'status', patch: { status: { startTime: null } } },
    ]);
    const queued = settled(thawed.object);
    expect(queued.record).toMatchObject({
      phase: 'Queued',
      preemptionCount: 1,
    });
    expect(queued.object.spec).toEqual(queuedJob(own).spec);

    const { affinity } = turn(queued.object, on('b')).object.spec.template.spec;
    expect(JSON.stringify(affinity)).toContain('["b"]');
    expect(JSON.stringify(affinity)).not.toContain('["a"]');
  });

  describe('whose placement is edited while its pods stop', () => {
    const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
    const inZone = zone => ({ key: 'zone', operator: 'In', values: [zone] });
    const requiring = (...matchExpressions) => ({
      nodeAffinity: {
        [REQUIRED]: { nodeSelectorTerms: [{ matchExpressions }] },
      },
    });
    const podSpec = spec => ({ spec: { template: { spec } } });
    const afterEdit = (written, edit) => {
      const { object } = turn(running(podSpec(written)), EVICTION);
      const edited = patched(object, podSpec(edit(object.spec.template.spec)));
      return settled(edited).object.spec;
    };

    it.each([
      [
        'a toleration is added',
        {},
        ({ tolerations }) => ({ tolerations: [...tolerations, { key: 'k' }] }),
        { tolerations: [{ key: 'k' }] },
      ],
      [
        'the tolerations are replaced',
        { tolerations: [{ key: 'old' }] },
        () => ({ tolerations: [{ key: 'new' }] }),
        { tolerations: [{ key: 'new' }] },
      ],
      [
        'one of its requirements is changed',
        { affinity: requiring(inZone('east')) },
        ({ affinity }) => ({
          affinity: JSON.parse(
            JSON.stringify(affinity).replace('east', 'west'),
          ),
        }),
        { affinity: requiring(inZone('west')) },
      ],
      [
        'its affinity is removed',
        { affinity: requiring(inZone('east')) },
        () => ({ affinity: null }),
        {},
      ],
    ])('loses only the steering when %s', (_, written, edit, wanted) => {
      expect(afterEdit(written, edit)).toEqual(queuedJob(podSpec(wanted)).spec);
    });
  });

  it('says why it waits in lines that kubectl describe does not cut', () => {
    const message = `${'It needs more than is free. '.repeat(8)}"That" is all.`;
    const verdict = { admit: false, waiting: { reason: 'NeverFits', message } };
    const textOf = ({ object }) =>
      object.metadata.annotations[STATUS_ANNOTATION];
    const told = turn(queuedJob(), { verdict });
    const shown = textOf(told)
      .split('\n')
      .filter(line => line.length <= 138);
    expect(JSON.parse(`${shown.join('')}]}`).waiting.join(' ')).toBe(
      `NeverFits: ${message}`,
    );
    expect(turn(told.object, { verdict }).writes).toEqual([]);
    expect(textOf(turn(told.object, on('a')))).toMatch(/^{"uid":[^\n]*$/);
  });

  it.each([
    ['is put on hold', annotated({ 'mcad.dev/hold': 'true' }), /on hold/],
    ['is requeued', annotated({ 'mcad.dev/requeue': '1' }), /sent back/],
    ['is suspended by its user', { spec: { suspend: true } }, /Someone else/],
    ['grows', { spec: { parallelism: 2 } }, /asks for more/],
  ])('is suspended and queues again when it %s', (_, changes, message) => {
    const { object, step } = turn(patched(running(), changes), PODS);
    expect(object.spec.suspend).toBe(true);
    expect(step.event.message).toMatch(message);
    expect(settled(object).record.phase).toBe('Queued');
  });

  it('is not placed by the pods that ended before it resumed', () => {
    const evicted = turn(running({ spec: { completions: 3 } }), EVICTION);
    const resumed = turn(settled(evicted.object).object, on('b')).object;
    const done = pod('done', {}, { on: 'a', of: 'w', phase: 'Succeeded' });
    const next = pod('next', {}, { of: 'w', phase: 'Pending' });
    expect(turn(resumed, { pods: [done, next] }).record.placed).toBeUndefined();
    expect(turn(resumed, { pods: [done, ...PODS.pods] }).record.placed).toBe(
      true,
    );
  });

  it('may shrink, but not grow back into room that it has given up', () => {
    const large = running({ spec: { parallelism: 3 } });
    const small = settled(patched(large, { spec: { parallelism: 1 } }), PODS);
    expect(small.record.phase).toBe('Running');
    const again = patched(small.object, { spec: { parallelism: 2 } });
    expect(turn(again, PODS).record.phase).toBe('Removing');
  });

  it.each([
    ['has to wait', {}],
    ['has its turn', on('a')],
  ])('is suspended again if someone else releases it, and it %s', (_, seen) => {
    const told = turn(queuedJob(), waiting('NeverFits')).object;
    const released = patched(told, { spec: { suspend: false } });
    const { object, record } = turn(released, seen);
    expect([object.spec.suspend, record.phase]).toEqual([true, 'Queued']);
  });

  it('is left alone once it has been started with the patch for an uninstall', () => {
    const told = turn(queuedJob(), waiting('NeverFits')).object;
    const started = patched(told, releasePatchOf(told, true));
    expect(whyNotQueued(started, true)).toEqual({ reason: 'NotHeld' });
  });

  it('stays suspended after its time limit, until it is requeued', () => {
    const limited = running(annotated({ 'mcad.dev/time-limit': '1m' }));
    const now = NOW + 61_000;
    const stopped = turn(limited, { ...PODS, now });
    expect(stopped.step.event.message).toMatch(
      /limit of 1m\. It stays suspended/,
    );
    const over = settled(stopped.object, { now });
    expect(over.object.spec.suspend).toBe(true);
    expect(over.record).toMatchObject({
      phase: 'Finished',
      ending: { result: 'Failed', reason: 'TimeLimit' },
    });
    const template = { spec: { tolerations: [{ key: 'new' }] } };
    const edited = patched(over.object, { spec: { template } });
    const asked = patched(edited, annotated({ 'mcad.dev/requeue': '1' }));
    const again = settled(asked, { now });
    expect(again.record.phase).toBe('Queued');
    expect(again.object.spec).toEqual(queuedJob({ spec: { template } }).spec);
  });

  it.each([
    ['Complete', 'Succeeded'],
    ['Failed', 'Failed'],
  ])('that is %s ends so, untouched, and never runs again', (type, result) => {
    const done = settled(patched(running(), ended(type)), EVICTION);
    expect(done.record).toMatchObject({
      phase: 'Finished',
      ending: { result },
    });
    const asked = patched(done.object, annotated({ 'mcad.dev/requeue': '1' }));
    const after = settled(asked);
    expect(after.record.phase).toBe('Finished');
    expect(after.object.spec).toEqual(running().spec);
  });

  it('that completes while it is being suspended has succeeded', () => {
    const { object } = turn(running(), { ...PODS, ...EVICTION });
    const { record } = settled(patched(object, ended('Complete')));
    expect(record.ending.result).toBe('Succeeded');
  });

  it('has its pods tried before it preempts, and not itself, which exists', () => {
    const wrapper = readWrapper(asWrapper(queuedJob()));
    const { dryRuns } = planStartCheck(wrapper, SETTINGS);
    expect(dryRuns.map(({ manifest }) => manifest.kind)).toEqual(['Pod']);
  });
});

describe('a Job that is restored as it runs', () => {
  const labels = { 'velero.io/restore-name': 'r' };
  const creationTimestamp = toTimestamp(NOW - 60_000);
  const back = () =>
    patched(running(), { metadata: { uid: 'new', labels, creationTimestamp } });

  it('is held before all else, and loses its former steering', () => {
    const first = turn(back(), on('b'));
    const { object } = settled(first.object, waiting('NeverFits'));

    expect(first.record.phase).toBe('Queued');
    expect(first.object.spec.suspend).toBe(true);
    expect(object.spec).toEqual(queuedJob().spec);
    expect(readWrapper(asWrapper(object)).suspended).toBe(false);
    expect(asWrapper(object).queued.formerUid).toBe('uid-w');
  });

  it('keeps its template while Kubernetes still counts its pods', () => {
    const active = patched(back(), { status: { active: 1 } });

    expect(settled(active, waiting('NeverFits')).object.spec).toEqual({
      ...active.spec,
      suspend: true,
    });
  });

  it('is released only when its restored pods have gone', () => {
    const restore = { obstacle: 'A pod is still being deleted.' };
    const held = settled(back(), { ...on('b'), restore });

    expect(held.record).toMatchObject({ phase: 'Creating', ...restore });
    expect(held.object.spec.suspend).toBe(true);
    expect(settled(held.object, { restore: {} }).object.spec).toMatchObject({
      suspend: false,
      template: { metadata: { labels: { [WRAPPER_UID_LABEL]: 'new' } } },
    });
  });

  it("does not queue by itself if it was a JobSet's", () => {
    const child = { ...labels, 'jobset.sigs.k8s.io/jobset-name': 'set' };

    expect(
      asWrapper(queuedJob({ metadata: { labels: child } })),
    ).toBeUndefined();
  });
});
