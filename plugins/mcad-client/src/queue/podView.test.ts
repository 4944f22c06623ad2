import type { Pod } from '@mcad/core';
import type { ContainerState, PodStatus } from '@mcad/core/testing';
import { viewPod } from './podView';

const view = (status: PodStatus, metadata = {}) =>
  viewPod({ metadata, spec: {}, status } as Pod);
const inState = (state: ContainerState) => [
  { name: 'main', ready: false, restartCount: 2, state },
];

describe('viewPod', () => {
  it.each<[PodStatus, object]>([
    [{}, { status: 'Pending', ready: false, restarts: 0 }],
    [
      { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
      { status: 'Running', ready: true },
    ],
    [{ phase: 'Failed', reason: 'Evicted' }, { status: 'Evicted' }],
    [
      {
        conditions: [
          {
            type: 'PodScheduled',
            status: 'False',
            reason: 'Unschedulable',
            message: 'No node fits.',
          },
        ],
      },
      { status: 'Unschedulable', message: 'No node fits.' },
    ],
    [
      {
        initContainerStatuses: inState({ waiting: { reason: 'ErrImagePull' } }),
      },
      { status: 'ErrImagePull', restarts: 2 },
    ],
    [
      {
        containerStatuses: inState({
          terminated: { exitCode: 137, reason: 'OOMKilled' },
        }),
      },
      { status: 'OOMKilled', message: 'Container main exited with code 137.' },
    ],
    [
      {
        phase: 'Succeeded',
        containerStatuses: inState({ terminated: { exitCode: 0 } }),
      },
      { status: 'Succeeded' },
    ],
  ])('reads %j', (status, expected) => {
    expect(view(status)).toMatchObject(expected);
  });

  it('calls a deleted pod Terminating', () => {
    expect(
      view({ phase: 'Running' }, { deletionTimestamp: 'now' }).status,
    ).toBe('Terminating');
  });
});
