import { mockServices } from '@backstage/backend-test-utils';
import { MCAD_SIGNAL_CHANNEL, SIGNAL_INTEREST_MS } from '@mcad/common';
import { Signaller } from './Signaller';

const only = (wanted: string) => ({
  covers: ({ namespace }) => namespace === wanted,
  reaches: () => true,
});
const publish = jest.fn(async () => {});
let signaller: Signaller;

function change(...namespaces: (string | undefined)[]) {
  for (const namespace of namespaces)
    signaller.changed({ topic: 'wrappers', cluster: 'east', namespace });
  jest.runAllTimers();
}

beforeEach(() => {
  jest.useFakeTimers();
  publish.mockClear();
  signaller = new Signaller({
    signals: { publish },
    logger: mockServices.logger.mock(),
  });
  signaller.follow('user:default/a', 'wrappers', only('a'));
  signaller.follow('user:default/b', 'wrappers', only('b'));
  signaller.follow('user:default/c', 'rollouts', only('a'));
});
afterEach(() => jest.useRealTimers());

describe('Signaller', () => {
  it.each([
    [['a', 'a', 'z'], ['user:default/a']],
    [[undefined], ['user:default/a', 'user:default/b']],
  ])('tells changes in %j once, to %j', (namespaces, entityRef) => {
    change(...namespaces);
    expect(publish.mock.calls).toEqual([
      [
        {
          channel: MCAD_SIGNAL_CHANNEL,
          recipients: { type: 'user', entityRef },
          message: { topics: ['wrappers'] },
        },
      ],
    ]);
  });

  it("goes by the policy's latest answer", () => {
    signaller.follow('user:default/a', 'wrappers', only('none'));
    change('a');
    expect(publish).not.toHaveBeenCalled();
  });

  it('forgets a viewer who has left', () => {
    jest.advanceTimersByTime(SIGNAL_INTEREST_MS);
    change('a');
    expect(publish).not.toHaveBeenCalled();
  });
});
