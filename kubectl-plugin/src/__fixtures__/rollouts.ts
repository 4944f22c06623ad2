import type { RolloutReport } from '@mcad/client';
import type { RevisionView, RolloutPodView, RolloutView } from '@mcad/core';
import { secondsAgo } from './views';

export function revision(
  number: number,
  role: RevisionView['role'],
  more: Partial<RevisionView> = {},
): RevisionView {
  return {
    number,
    role,
    replicaSet: `agent-r${number}`,
    startedAt: secondsAgo(60),
    images: [`agent:${number}`],
    pods: { desired: 1, current: 1, ready: 1 },
    ...more,
  };
}

export function agentPod(more: Partial<RolloutPodView> = {}): RolloutPodView {
  return {
    name: 'agent-1f0c',
    node: 'node-1',
    revision: 2,
    canary: true,
    ready: true,
    state: 'Running',
    containers: 1,
    unreadyContainers: [],
    restarts: 0,
    createdAt: secondsAgo(60),
    ...more,
  };
}

export const HEALTHY_CANARY = {
  nodes: [{ name: 'node-1', pod: agentPod() }],
  wantedNodes: 1,
  healthyFor: 0,
  timeLeft: 600_000,
  promotesAt: secondsAgo(-540),
  clockRunning: true,
};

/** By default, in a healthy canary. */
export function rollout(more: Partial<RolloutView> = {}): RolloutView {
  return {
    namespace: 'ops',
    name: 'agent',
    uid: 'uid-agent',
    createdAt: secondsAgo(7200),
    state: 'Canary running',
    verdict: 'in progress',
    summary: 'The canary is ready on 1 node',
    paused: false,
    frozen: false,
    counts: { desired: 2, current: 2, ready: 2, upToDate: 1, ignored: 0 },
    latestRevision: 2,
    revisions: [revision(1, 'active'), revision(2, 'canary')],
    canary: HEALTHY_CANARY,
    actions: [],
    ...more,
  };
}

export function rolloutReport(more: Partial<RolloutView> = {}): RolloutReport {
  return { notices: [], rollout: rollout(more) };
}

export const FAILED = {
  state: 'Canary failed',
  verdict: 'failed',
  summary: 'The canary failed (OOMKilled)',
  cause: { reason: 'OOMKilled', message: '' },
  canary: undefined,
} as const;

export const DONE = {
  state: 'Up to date',
  verdict: 'done',
  summary: '2 of 2 nodes ready',
  canary: undefined,
} as const;
