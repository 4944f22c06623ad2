import { WRAPPER_UID_LABEL } from '@mcad/core';

import { IdleCheck } from './IdleCheck';

it('finds a job that the watch has not brought, and reads each node once', async () => {
  const job = {
    metadata: { name: 'late', labels: { [WRAPPER_UID_LABEL]: 'uid' } },
    spec: { nodeName: 'n1' },
  };
  const list = async (_, { fieldSelector }) => ({
    items: fieldSelector === 'spec.nodeName=n1' ? [job] : [],
  });
  const check = new IdleCheck({ list });
  const decision = { confirmIdle: ['n1', 'n2'] };
  expect(await check.readFor(decision)).toBe(true);
  expect(await check.readFor(decision)).toBe(false);
  const { work } = check.over({ work: { pods: [], wrappers: [] } });
  expect(work.pods.map(({ spec }) => spec.nodeName)).toEqual(['n1']);
});
