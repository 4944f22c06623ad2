import { readWrapper } from '@mcad/core';
import { ApiError } from '@mcad/kube';
import { ItemRequests } from './ItemRequests';

it('looks a job up again that has changed before its delete, and backs off the second time', async () => {
  const conflict = new ApiError('Conflict', 'changed');
  const client = { delete: jest.fn().mockRejectedValue(conflict) };
  const requests = new ItemRequests({ client }, [{ kind: 'Job' }]);
  const record = { phase: 'Removing', items: [{ name: 'j' }] };
  const wrapper = { namespace: 'n', items: [{}], record };
  const version = { uid: 'u', resourceVersion: '7' };
  const step = { do: 'delete', index: 0, ...version };

  await requests.perform(wrapper, step);
  expect(client.delete.mock.calls[0][2]).toEqual(version);
  expect(requests.sightings(wrapper)).toEqual([{ is: 'unknown' }]);
  expect(requests.passingError).toBeUndefined();

  await requests.perform(wrapper, step);
  expect(requests.passingError).toBe(conflict);
});

it("takes the watch's news of a job whose answer was kept, but not of a namesake", async () => {
  const job = (uid, status = {}) => ({ metadata: { name: 'j', uid }, status });
  const client = { get: async () => job('ours') };
  const watches = { note: () => true, lookAt: jest.fn() };
  const requests = new ItemRequests({ client, watches }, [{ kind: 'Job' }]);
  const generictemplate = {
    ...{ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'j' } },
    spec: { template: { spec: { containers: [] } } },
  };
  const wrapper = readWrapper({
    metadata: { name: 'w', namespace: 'n' },
    spec: { resources: { GenericItems: [{ generictemplate }] } },
    status: { mcad: { phase: 'Creating', items: [{ name: 'j' }] } },
  });
  const seenBeside = object => {
    watches.lookAt.mockReturnValue({ is: 'present', object });
    return requests.sightings(wrapper)[0].object;
  };
  await requests.perform(wrapper, { do: 'lookUp', index: 0 });
  requests.wasKept = true;

  const ended = job('ours', { succeeded: 1 });
  expect(seenBeside(ended)).toEqual(ended);
  expect(seenBeside(job('earlier', { failed: 1 }))).toEqual(job('ours'));
});
