// The health checks run in a real Lua, on objects whose status the controller wrote.
import { eventually, SIM } from '../../src';
import { Agent, MANUAL } from '../__fixtures__/rollouts';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import {
  configMap,
  deployment,
  job,
  v1beta2Wrapper,
  wrapper,
} from '../__fixtures__/wrappers';
import { argoHealth } from './__fixtures__/argoHealth';

const mcad = useMcad({
  nodes: gpuNodes(3, 1),
  values: { queue: { legacyGroup: true } },
  concurrent: true,
});

const expectHealth = (read, status, message) =>
  eventually(async () =>
    expect(argoHealth(await read())).toEqual({
      status,
      message: expect.stringMatching(message),
    }),
  );

const DIALECTS = {
  v1beta1: wrapper,
  v1beta2: v1beta2Wrapper,
  legacy: (name, items) => ({
    ...wrapper(name, items),
    apiVersion: 'mcad.ibm.com/v1beta1',
  }),
};
const pulling = { annotations: { [SIM.imagePullError]: 'true' } };
const failing = { annotations: { [SIM.fail]: '1' } };

describe.each(Object.entries(DIALECTS))('a %s wrapper', (dialect, wrap) => {
  it.concurrent.each([
    ['serving', deployment, 'Healthy', /It is running/],
    dialect === 'v1beta2'
      ? ['podless', configMap, 'Degraded', /0 pod sets/]
      : ['podless', configMap, 'Healthy', /./],
    [
      'starting',
      name => deployment(name, pulling),
      'Progressing',
      /image|starting/i,
    ],
    ['working', job, 'Progressing', /^Job .* is running/],
    ['done', name => job(name, { seconds: 0 }), 'Healthy', /complete/i],
    ['failed', name => job(name, failing), 'Degraded', /failed/i],
    ['huge', name => job(name, { gpus: 8 }), 'Degraded', /nvidia.com\/gpu/],
  ])('that is %s', async (state, item, status, message) => {
    const name = `${dialect}-${state}`;
    const manifest = wrap(name, [item(name)]);
    manifest.metadata.annotations = {
      'workload.codeflare.dev.appwrapper/retryLimit': '0',
      'workload.codeflare.dev.appwrapper/failureGracePeriodDuration': '0s',
    };
    await mcad.submit(manifest);

    await expectHealth(() => mcad.get(name), status, message);
  });

  it.concurrent('that is new, and then on hold', async () => {
    const name = `${dialect}-held`;
    const manifest = wrap(name, [job(name)]);
    manifest.spec.suspend = true;

    const created = await mcad.submit(manifest);

    await expectHealth(() => created, 'Progressing', /has not looked/);
    await expectHealth(() => mcad.get(name), 'Suspended', /./);
  });
});

it('a wrapper that waits its turn is progressing', async () => {
  await mcad.submit(wrapper('first', [job('first', { gpus: 1, pods: 3 })]));
  await mcad.runs('first', 3);

  await mcad.submit(wrapper('second', [job('second', { gpus: 1 })]));

  await expectHealth(() => mcad.get('second'), 'Progressing', /1 short/);
});

it('a roll-out is judged by the status of its present spec', async () => {
  const agent = new Agent(mcad, 'agent');
  const options = { canary: MANUAL };
  await agent.install('v1', options);
  await expectHealth(agent.get, 'Healthy', /./);

  const edited = await agent.apply('v2', options);
  await expectHealth(() => edited, 'Progressing', /has not looked/);
  await expectHealth(agent.get, 'Suspended', /promot/i);

  await agent.act('fail');
  await expectHealth(agent.get, 'Degraded', /fail/i);

  const annotations = { [SIM.neverReady]: 'true' };
  await agent.apply('v3', { ...options, annotations });
  await agent.expectStatus({ state: 'Canary' });
  await expectHealth(agent.get, 'Progressing', /canary/i);

  const waves = [{ replicas: 1, manual: true }, { replicas: '100%' }];
  await agent.apply('v4', { canary: { waves } });
  await expectHealth(agent.get, 'Suspended', /advance/);
});
