import type { Container, ObjectMeta } from '@mcad/core/testing';
import { SIM } from './behaviour';
import { newPod, stepPod, type PodLife } from './podLife';
import { podStatus, type BoundPod } from './podStatus';

const runs = (name: string, script?: string): Container => ({
  name,
  image: 'busybox',
  ...(script && { command: ['sh', '-c', script] }),
});

/** A pod on a node whose clock starts at 0 and moves only when told to. */
class Story {
  readonly pod: BoundPod;
  wakeAt = 0;
  private life: PodLife = newPod(0);

  constructor(
    annotations: Record<string, string> = {},
    spec: Partial<BoundPod['spec']> = {},
  ) {
    this.pod = {
      metadata: { name: 'pod', annotations } as ObjectMeta,
      spec: { containers: [runs('main')], ...spec },
    };
  }

  /** Steps through every wake-up before `now`, and then at `now`. */
  at(now: number) {
    while (this.wakeAt < now) this.step(this.wakeAt);
    this.step(now);
    const status = this.pod.status!;
    const condition = (type: string) =>
      status.conditions!.find(each => each.type === type)!;
    return {
      ...status,
      ready: condition('Ready'),
      initialized: condition('Initialized').status,
      main: status.containerStatuses![0],
    };
  }

  annotate(annotations: Record<string, string>) {
    this.pod.metadata.annotations = annotations;
    return this;
  }

  delete(grace = 30) {
    this.pod.metadata.deletionTimestamp = '1970-01-01T00:01:00Z';
    this.pod.metadata.deletionGracePeriodSeconds = grace;
    return this;
  }

  private step(now: number) {
    ({ life: this.life, wakeAt: this.wakeAt } = stepPod(
      this.pod,
      this.life,
      now,
    ));
    this.pod.status = podStatus(this.pod, this.life, now);
  }
}

const once = (script: string, restartPolicy = 'Never') =>
  new Story({}, { restartPolicy, containers: [runs('main', script)] });

describe('a command', () => {
  it('runs until deleted when it cannot be read, and its status stays the same', () => {
    const story = new Story();
    const first = story.at(0);
    expect(first).toMatchObject({
      phase: 'Running',
      ready: { status: 'True' },
    });
    expect(story.wakeAt).toBe(Infinity);
    expect(story.at(90_000)).toEqual(first);
  });

  it('ends to the millisecond', () => {
    const story = once('sleep 1.5');
    expect(story.at(1499).phase).toBe('Running');
    expect(story.at(1500)).toMatchObject({
      phase: 'Succeeded',
      ready: { status: 'False', reason: 'PodCompleted' },
      main: { state: { terminated: { exitCode: 0, reason: 'Completed' } } },
    });
  });

  it.each([
    ['Never', 3, 'Failed', 0],
    ['OnFailure', 0, 'Succeeded', 0],
    ['OnFailure', 3, 'Running', 1],
    ['Always', 0, 'Running', 1],
  ])('under %s with code %i is %s', (policy, code, phase, restartCount) => {
    expect(once(`sleep 1; exit ${code}`, policy).at(2000)).toMatchObject({
      phase,
      main: { restartCount },
    });
  });

  it('does not end the pod while another container runs', () => {
    const story = new Story(
      {},
      {
        restartPolicy: 'Never',
        containers: [runs('a', 'exit 1'), runs('b', 'sleep 2')],
      },
    );
    expect(story.at(1000).phase).toBe('Running');
    expect(story.at(2000).phase).toBe('Failed');
  });

  it('is cut short by activeDeadlineSeconds', () => {
    const story = new Story({}, { activeDeadlineSeconds: 2 });
    expect(story.at(1999).phase).toBe('Running');
    expect(story.at(2000)).toMatchObject({
      phase: 'Failed',
      reason: 'DeadlineExceeded',
    });
  });
});

describe('init containers', () => {
  const sidecar = { ...runs('proxy'), restartPolicy: 'Always' };

  it('run in order, and a sidecar stays until the work is over', () => {
    const story = new Story(
      {},
      {
        restartPolicy: 'Never',
        initContainers: [sidecar, runs('fetch', 'sleep 1'), runs('chown')],
        containers: [runs('main', 'sleep 1')],
      },
    );
    const initializing = { state: { waiting: { reason: 'PodInitializing' } } };
    const running = { state: { running: {} } };
    const ended = { state: { terminated: {} } };
    expect(story.at(999)).toMatchObject({
      phase: 'Pending',
      initialized: 'False',
      initContainerStatuses: [running, running, initializing],
      main: initializing,
    });
    expect(story.at(1000)).toMatchObject({
      phase: 'Running',
      initialized: 'True',
      initContainerStatuses: [running, ended, ended],
    });
    expect(story.at(2000)).toMatchObject({
      phase: 'Succeeded',
      initContainerStatuses: [ended, ended, ended],
    });
  });

  it.each([
    ['Never', 'Failed', 0],
    ['Always', 'Pending', 2],
  ])('that fail under %s leave the pod %s', (restartPolicy, phase, count) => {
    const story = new Story(
      { [SIM.container]: 'fetch', [SIM.fail]: 'true' },
      { restartPolicy, initContainers: [runs('fetch')] },
    );
    expect(story.at(2000)).toMatchObject({
      phase,
      initContainerStatuses: [{ restartCount: count }],
    });
  });
});

describe('annotations', () => {
  it('fail a pod with a code and a reason, after a while', () => {
    const story = new Story(
      {
        [SIM.fail]: '137',
        [SIM.failAfter]: '2s',
        [SIM.failReason]: 'OOMKilled',
      },
      { restartPolicy: 'Never' },
    );
    expect(story.at(1999).ready.status).toBe('True');
    expect(story.at(2000)).toMatchObject({
      phase: 'Failed',
      main: { state: { terminated: { exitCode: 137, reason: 'OOMKilled' } } },
    });
  });

  it('restart a crash-looping container once a period', () => {
    const story = new Story({
      [SIM.crashLoop]: 'true',
      [SIM.restartPeriod]: '200ms',
    });
    expect(story.at(1000)).toMatchObject({
      phase: 'Running',
      ready: { status: 'False' },
      main: {
        restartCount: 5,
        state: { waiting: { reason: 'CrashLoopBackOff' } },
        lastState: {
          terminated: { reason: 'Error', finishedAt: '1970-01-01T00:00:01Z' },
        },
      },
    });
  });

  it('heal a crash loop after a number of restarts', () => {
    expect(new Story({ [SIM.crashLoop]: '2' }).at(9000)).toMatchObject({
      ready: { status: 'True', lastTransitionTime: '1970-01-01T00:00:02Z' },
      main: { restartCount: 2, lastState: { terminated: { exitCode: 1 } } },
    });
  });

  it('fail a pull, then back off', () => {
    const story = new Story({ [SIM.imagePullError]: 'true' });
    expect(story.at(0).main.state?.waiting?.reason).toBe('ErrImagePull');
    expect(story.at(1000).main.state?.waiting?.reason).toBe('ImagePullBackOff');
    expect(story.at(2000).phase).toBe('Pending');
  });

  it('delay the start and then readiness', () => {
    const story = new Story({ [SIM.startAfter]: '1s', [SIM.readyAfter]: '1s' });
    expect(story.at(999).main.state?.waiting?.reason).toBe('ContainerCreating');
    expect(story.at(1999)).toMatchObject({
      phase: 'Running',
      ready: { status: 'False' },
    });
    expect(story.at(2000).ready.status).toBe('True');
  });

  it.each([
    [SIM.neverReady, 'true', 0],
    [SIM.crashLoop, 'true', 1],
    [SIM.imagePullError, 'true', 1],
    [SIM.waiting, 'CreateContainerError', 1],
  ])('%s comes and goes on a live pod', (key, value, restartCount) => {
    const story = new Story();
    story.at(0);
    const broken = story.annotate({ [key]: value }).at(1000);
    expect(broken).toMatchObject({
      phase: 'Running',
      ready: { status: 'False' },
    });
    expect(story.annotate({}).at(2000)).toMatchObject({
      ready: { status: 'True' },
      main: { restartCount },
    });
  });

  it.each([
    ['sim.mcad.dev/crashloop', 'true'],
    [SIM.fail, '0'],
    [SIM.neverReady, 'yes'],
    [SIM.startAfter, '5'],
    [SIM.container, 'absent'],
  ])('hold the pod and name the mistake in %s: %s', (key, value) => {
    expect(new Story({ [key]: value }).at(0).main.state?.waiting).toEqual({
      reason: 'CreateContainerConfigError',
      message: expect.stringContaining(key),
    });
  });
});

describe('a deleted pod', () => {
  function deleted(annotations: Record<string, string>, grace?: number) {
    const story = new Story(annotations);
    story.at(0);
    story.delete(grace).at(1000);
    return story;
  }

  it('gets a final phase at once', () => {
    expect(deleted({}).at(1000)).toMatchObject({
      phase: 'Failed',
      main: { state: { terminated: { exitCode: 143 } } },
    });
  });

  it('stops slowly, but within its grace period', () => {
    const story = deleted({ [SIM.stopAfter]: '1h' }, 5);
    expect(story.at(5999).phase).toBe('Running');
    expect(story.at(6000).phase).toBe('Failed');
  });

  it('hangs until the annotation goes, or the delete is forced', () => {
    const hung = () => deleted({ [SIM.hangTerminating]: 'true' });
    expect(hung().at(1e9).phase).toBe('Running');
    expect(hung().annotate({}).at(2000).phase).toBe('Failed');
    expect(hung().delete(0).at(2000).phase).toBe('Failed');
  });
});

describe('a readiness gate', () => {
  it('holds Ready until its owner opens it', () => {
    const story = new Story({}, { readinessGates: [{ conditionType: 'Up' }] });
    expect(story.at(0).ready.reason).toBe('ReadinessGatesNotReady');
    story.pod.status!.conditions!.push({ type: 'Up', status: 'True' });
    story.at(1);
    expect(story.at(2).ready.status).toBe('True');
  });
});
