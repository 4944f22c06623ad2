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
