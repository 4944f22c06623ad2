import { ApiError } from '@mcad/kube';
import { DryRuns } from './DryRuns';

const FORBIDDEN = 'pods "agent" is forbidden:';

it.each([
  [403, `${FORBIDDEN} exceeded quota: of-the-cluster`, 'accepted'],
  [400, 'admission webhook "old" does not support dry run', 'accepted'],
  [403, `${FORBIDDEN} violates PodSecurity "baseline:latest"`, 'refused'],
  [400, 'admission webhook "images" denied the request', 'refused'],
  [403, `${FORBIDDEN} status unknown for quota: pods`, 'unsettled'],
  [500, 'etcdserver: leader changed', 'unsettled'],
])('takes %d "%s" as %s', async (status, message, outcome) => {
  const create = () =>
    Promise.reject(ApiError.fromResponse(status, { message }));
  const refused = new Map();
  const dryRuns = new DryRuns(
    { create },
    { note: refused.set.bind(refused), delete: refused.delete.bind(refused) },
  );

  const errors = await dryRuns.run([{ subject: 's', pod: { metadata: {} } }]);

  expect({
    accepted: dryRuns.accepted.size,
    refused: refused.size,
    unsettled: errors.length,
  }).toEqual({ accepted: 0, refused: 0, unsettled: 0, [outcome]: 1 });
});
