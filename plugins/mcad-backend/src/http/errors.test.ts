import { ApiError } from '@mcad/client';
import { takeAction } from '../rollouts/takeAction';
import { httpErrorOf } from './errors';

const forbidden = details =>
  ApiError.fromResponse(403, { message: 'no', details });
const NO_RIGHT = forbidden({ kind: 'extendeddaemonsets' });
const BY_POLICY = forbidden({ causes: [{ message: 'no' }] });
const BY_WEBHOOK = forbidden(undefined);

it.each([
  ['a missing right', NO_RIGHT, false, 'needs the ClusterRole mcad-portal: no'],
  ['a policy', BY_POLICY, false, 'only where an admin has let it create pods'],
  ['a policy', BY_POLICY, true, 'The cluster refuses this: no'],
  ['a webhook', BY_WEBHOOK, true, 'The cluster refuses this: no'],
])('explains a 403 for %s (%#)', async (_, refusal, mayCreatePods, words) => {
  const refuse = () => Promise.reject(refusal);
  const client = {
    get: refuse,
    request: refuse,
    can: async () => mayCreatePods,
  };
  const at = { namespace: 'ops', name: 'agent' };

  expect(
    await takeAction(client, at, 'restart', {}).catch(httpErrorOf),
  ).toMatchObject({
    name: 'NotAllowedError',
    message: expect.stringContaining(words),
  });
});
