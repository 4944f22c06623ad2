import type { Pod } from '@mcad/core';
import type { Container } from '@mcad/core/testing';
import { HEALTHY, readBehaviour, type Behaviour } from './behaviour';
import { interpretCommand } from './command';
import type { ContainerPlan } from './containerLife';

/** All that decides what a pod does, read afresh at each step so that annotations can change. */
export interface PodPlan {
  behaviour: Behaviour;
  /** In the order in which they start. */
  containers: ContainerPlan[];
}

function restartPolicyOf(role: ContainerPlan['role'], ofPod = 'Always') {
  if (role === 'sidecar') return 'Always';
  return role === 'init' && ofPod === 'Always' ? 'OnFailure' : ofPod;
}

/** Reads a pod's commands, restart policy and annotations. */
export function planPod({ metadata, spec }: Pod): PodPlan {
  const { initContainers = [], containers } = spec;
  const behaviour = readBehaviour(
    metadata.annotations ?? {},
    [...initContainers, ...containers].map(({ name }) => name),
  );
  const plan = (container: Container, role: ContainerPlan['role']) => {
    const steered = behaviour.container
      ? behaviour.container === container.name
      : role === 'main';
    return {
      name: container.name,
      image: container.image ?? '',
      role,
      restartPolicy: restartPolicyOf(role, spec.restartPolicy),
      // An init container is written to end, so one that we cannot read does.
      run: interpretCommand(container) ?? {
        durationMs: role === 'init' ? 0 : Infinity,
        exitCode: 0,
      },
      behaviour: steered
        ? behaviour
        : { ...HEALTHY, restartPeriod: behaviour.restartPeriod },
    };
  };
  return {
    behaviour,
    containers: [
      ...initContainers.map(each =>
        plan(each, each.restartPolicy === 'Always' ? 'sidecar' : 'init'),
      ),
      ...containers.map(each => plan(each, 'main')),
    ],
  };
}
