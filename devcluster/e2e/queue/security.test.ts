import { JOBS, PODS } from '@mcad/client';
import { APP_WRAPPERS, namespacedType, WRAPPER_UID_LABEL } from '@mcad/core';
import { CONTROLLER_USER, eventually, policyIsInForce } from '../../src';
import { gpuNodes, INSTALL_YAML, useMcad } from '../__fixtures__/useMcad';
import {
  barePod,
  configMap,
  job,
  v1beta2Wrapper,
  wrappedJob,
  wrapper,
} from '../__fixtures__/wrappers';

const CONFIG_MAPS = namespacedType('v1', 'ConfigMap', 'configmaps');
const SECRETS = namespacedType('v1', 'Secret', 'secrets');
const mcad = useMcad({ nodes: gpuNodes(1, 4) });

let limitedUser;
const asLimitedUser = (args, object = undefined) =>
  mcad.cluster.kubectl(args, {
    kubeconfig: limitedUser,
    input: object && JSON.stringify(object),
  });
const submitAsLimitedUser = object =>
  asLimitedUser(['apply', '-f', '-'], object);

beforeAll(async () => {
  const create = words => mcad.cluster.kubectl(['create', ...words.split(' ')]);
  await create('role configs --verb=create --resource=configmaps');
  await create('rolebinding configs --role=configs --user=limited');
  await create(
    'rolebinding wrappers --clusterrole=mcad-submitter --user=limited',
  );
  limitedUser = await mcad.cluster.kubeconfigFor({ user: 'limited' });
  await eventually(async () => {
    const { stdout } = await asLimitedUser(['auth', 'can-i', 'create', 'aw']);
    expect(stdout).toBe('yes\n');
  });
});

describe.each([
  ['v1beta1', wrapper],
  ['v1beta2', v1beta2Wrapper],
])('a user who may create %s wrappers but not Jobs', (dialect, wrap) => {
  const REFUSAL = 'you may not create jobs.batch in this namespace';
  const held = (name, items) => {
    const object = wrap(name, items);
    return { ...object, spec: { ...object.spec, suspend: true } };
  };

  it('cannot wrap a Job', async () => {
    const items = [configMap('cover'), job('smuggled')];

    const { code, stderr } = await submitAsLimitedUser(wrap('sly', items));

    expect(code).toBe(1);
    expect(stderr).toContain(REFUSAL);
    expect(await mcad.find(APP_WRAPPERS, 'sly')).toBeUndefined();
  });

  it.each([
    ['the same dialect', wrap],
    ['the other dialect', dialect === 'v1beta1' ? v1beta2Wrapper : wrapper],
  ])('cannot put one in by an update, in %s', async (_, rewrap) => {
    const harmless = held('swap', [configMap('swap')]);
    expect((await submitAsLimitedUser(harmless)).code).toBe(0);
    const { spec } = rewrap('swap', [job('smuggled')]);
    const patch = [{ op: 'replace', path: '/spec', value: spec }];

    const { stderr } = await asLimitedUser([
      ...['patch', 'aw', 'swap', '--type=json'],
      ...['--patch', JSON.stringify(patch)],
    ]);

    expect(stderr).toContain(REFUSAL);
    expect((await mcad.get('swap')).spec).toEqual(harmless.spec);
  });

  it("may still label and hold someone else's wrapper of a Job", async () => {
    await mcad.submit(wrap('theirs', [job('theirs', { gpus: 99 })]));

    const { code } = await asLimitedUser([
      ...['patch', 'aw', 'theirs', '--type=merge', '--patch'],
      '{"metadata":{"labels":{"seen":"yes"}},"spec":{"suspend":true}}',
    ]);

    expect(code).toBe(0);
  });
});

describe('rights', () => {
  it('let a user wrap what they may create, but not write a status', async () => {
    await submitAsLimitedUser(wrapper('fine', [configMap('fine')]));
    await mcad.reaches('fine', { state: 'Running' });

    for (const verb of ['update', 'patch']) {
      const canI = ['auth', 'can-i', verb, 'aw', '--subresource=status'];
      expect((await asLimitedUser(canI)).stdout).toBe('no\n');
    }
  });

  it('show the summary to everyone, with no name of a wrapper or namespace', async () => {
    const { metadata } = await mcad.submit(wrappedJob('private', { gpus: 99 }));
    await mcad.summaryReaches({ queue: [{ uid: metadata.uid }] });
    const kubeconfig = await mcad.cluster.kubeconfigFor({ user: 'nobody' });

    const { stdout } = await mcad.cluster.kubectl(
      ['get', 'queuestatus', 'default', '-o', 'jsonpath={.status}'],
      { kubeconfig },
    );

    expect(stdout).toContain(metadata.uid);
    expect(stdout).not.toMatch(/private|default|gpu-1/);
  });

  it.each([
    ['rbac.authorization.k8s.io/v1', 'RoleBinding'],
    ['v1', 'Namespace'],
    ['workload.codeflare.dev/v1beta1', 'AppWrapper'],
  ])('never cover %s %s, even for an admin', async (apiVersion, kind) => {
    const item = { apiVersion, kind, metadata: { name: 'unlisted' } };

    await expect(mcad.submit(wrapper('unlisted', [item]))).rejects.toThrow(
      new RegExp(`a wrapper cannot hold \\S*${kind}: that kind is not in`),
    );
  });

  it('do not let the controller list Secrets, and it creates one without', async () => {
    const secret = {
      ...{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' } },
      stringData: { key: 'made-up' },
    };
    await mcad.submit(
      wrapper('key', [{ generictemplate: secret, completionstatus: 'Never' }]),
    );

    await mcad.reaches('key', { state: 'Running' });

    expect(await mcad.find(SECRETS, 'key')).toBeDefined();
    const requests = await mcad.cluster.audit({ user: CONTROLLER_USER });
    const onSecrets = requests.filter(({ resource }) => resource === 'secrets');
    expect(onSecrets.map(({ verb }) => verb)).toEqual(['create']);
    const canList = [
      'auth',
      'can-i',
      'list',
      'secrets',
      '--as',
      CONTROLLER_USER,
    ];
    expect((await mcad.cluster.kubectl(canList)).stdout).toBe('no\n');
  });
});

describe('ownership', () => {
  it("fails a wrapper whose item has the name of someone else's object, which stays untouched", async () => {
    const held = wrapper('squatter', [configMap('mine'), configMap('theirs')], {
      suspend: true,
    });
    const squatter = await mcad.submit(held);
    // Even our own label is no ground for adopting or deleting it.
    const theirs = await mcad.client.create(CONFIG_MAPS, 'default', {
      metadata: {
        name: 'theirs',
        labels: { [WRAPPER_UID_LABEL]: squatter.metadata.uid },
      },
      data: { from: 'someone else' },
    });

    await mcad.patch('squatter', { spec: { suspend: false } });

    const { message } = await mcad.reaches('squatter', { state: 'Failed' });
    expect(message).toContain(
      `"theirs" already exists, and is not this wrapper's`,
    );
    expect(await mcad.find(CONFIG_MAPS, 'mine')).toBeUndefined();
    await mcad.cluster.kubectl([
      'delete',
      'aw',
      'squatter',
      '--cascade=foreground',
    ]);
    expect(await mcad.find(APP_WRAPPERS, 'squatter')).toBeUndefined();
    expect(await mcad.find(CONFIG_MAPS, 'theirs')).toEqual(theirs);
  });

  it("does not count a pod from another namespace that carries a wrapper's UID", async () => {
    await mcad.cluster.createNamespace('elsewhere');
    const { metadata } = await mcad.submit(
      wrappedJob('counted', { suspend: true }),
    );
    const forged = barePod('forged');
    forged.metadata.labels = { [WRAPPER_UID_LABEL]: metadata.uid };
    const pod = await mcad.client.create(PODS, 'elsewhere', forged);
    await eventually(async () => {
      const { status } = await mcad.find(PODS, 'elsewhere/forged');
      expect(status.phase).toBe('Running');
    });

    await mcad.patch('counted', { spec: { suspend: false } });

    await mcad.runs('counted', 1);
    await mcad.patch('counted', { spec: { suspend: true } });
    await mcad.waits('counted', 'Suspended');
    await mcad.client.delete(PODS, pod.metadata);
  });

  it('freezes the items and the dialect while they are deployed', async () => {
    await mcad.submit(wrappedJob('frozen'));
    await mcad.runs('frozen');
    const larger = wrappedJob('frozen', { gpus: 4 }).spec;
    const { components } = v1beta2Wrapper('frozen', [job('frozen')]).spec;

    for (const spec of [larger, { resources: null, components }]) {
      await expect(mcad.patch('frozen', { spec })).rejects.toThrow(
        'the items cannot change while they are deployed',
      );
    }

    await mcad.patch('frozen', { spec: { suspend: true, priority: 2 } });
    await mcad.waits('frozen', 'Suspended');
    await mcad.patch('frozen', { spec: { ...larger, suspend: false } });
    await mcad.reaches('frozen', { state: 'Running', totalgpu: 4 });
  });
});

describe('the admission policy', () => {
  const unbind = async () => {
    await mcad.cluster.kubectl([
      'delete',
      'validatingadmissionpolicybinding/mcad-appwrappers',
    ]);
    await mcad.controller.process.waitForOutput(
      /nothing will be dispatched: the ValidatingAdmissionPolicyBinding mcad-appwrappers is missing/,
    );
  };

  it('must be bound for anything to start, and must have seen the wrapper', async () => {
    await mcad.submit(wrappedJob('deployed'));
    await mcad.runs('deployed');

    await unbind();
    await mcad.submit(wrappedJob('unchecked'));
    await mcad.waits('unchecked', 'PolicyMissing');
    await mcad.summaryReaches({ blocked: expect.stringContaining('policy') });

    await mcad.cluster.apply(INSTALL_YAML);
    await mcad.waits('unchecked', 'PredatesPolicy');
    await policyIsInForce(mcad.cluster);
    await mcad.submit(wrappedJob('checked'));
    await mcad.runs('checked');
    await mcad.runs('deployed');
    expect(await mcad.find(JOBS, 'unchecked')).toBeUndefined();

    await mcad.stopController();
    await mcad.startController({ args: ['--trust-existing-wrappers'] });
    await mcad.runs('unchecked');
  });

  it('is named at start when it is missing, and an admin can do without it', async () => {
    await unbind();
    await mcad.stopController();
    const { process } = await mcad.startController();
    await process.waitForOutput(/"level":"error".*mcad-appwrappers is missing/);
    await mcad.submit(wrappedJob('trusted'));
    await mcad.waits('trusted', 'PolicyMissing');

    await mcad.stopController();
    await mcad.startController({ args: ['--require-policy=false'] });

    await mcad.runs('trusted');
  });
});
