import { APP_WRAPPERS, MEMBER_CLUSTERS } from '@mcad/core';
import { EventRecorder } from './EventRecorder';

it.each([
  [APP_WRAPPERS, 'team', 'team'],
  [MEMBER_CLUSTERS, undefined, 'default'],
])('puts an Event where kubectl looks for it (%#)', async (type, own, home) => {
  const sent = Promise.withResolvers();
  const create = async (_type, _namespace, event) => sent.resolve(event);
  const recorder = new EventRecorder({ create }, {});

  recorder.record(
    type,
    { metadata: { namespace: own, name: 'it', uid: 'uid' } },
    { type: 'Normal', reason: 'Ready', message: 'It takes work.' },
  );

  expect(await sent.promise).toMatchObject({
    metadata: { namespace: home },
    involvedObject: { namespace: own, name: 'it' },
  });
  await recorder.stop();
});

it('drops a flood of Normal Events, but no other reason or namespace, no Warning, and none in the next minute', async () => {
  const now = jest.spyOn(Date, 'now').mockReturnValue(0);
  const sent = [];
  const last = Promise.withResolvers();
  const create = async (_type, _namespace, { reason, message }) => {
    sent.push(reason);
    if (message === 'last') last.resolve();
  };
  const recorder = new EventRecorder({ create }, {});
  const record = (type, reason, message, namespace = 'team') =>
    recorder.record(
      APP_WRAPPERS,
      { metadata: { namespace, name: 'it', uid: 'uid' } },
      { type, reason, message },
    );

  for (const index of Array(400).keys()) {
    record('Normal', 'ItemsCompleted', `${index}`);
    record('Warning', 'Preempted', `${index}`);
  }
  record('Normal', 'Reserved', '');
  record('Normal', 'ItemsCompleted', '', 'other');
  now.mockReturnValue(60_000);
  record('Normal', 'ItemsCompleted', 'last');
  await last.promise;
  await recorder.stop();
  now.mockRestore();

  const countOf = reason => sent.filter(each => each === reason).length;
  expect(['ItemsCompleted', 'Preempted', 'Reserved'].map(countOf)).toEqual([
    302, 400, 1,
  ]);
});
