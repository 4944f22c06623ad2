import type { QueueReport } from '@mcad/client';
import type { PoolView, WrapperView } from '@mcad/core';
import type { QueueView } from '@mcad/core/testing';
import type { Screen } from '../terminal/screen';

const NOW = Date.parse('2026-01-01T12:00:00Z');

export const GPU_GAP = 'Needs 8 nvidia.com/gpu, with 2 free (6 short).';

export const secondsAgo = (seconds: number) =>
  new Date(NOW - seconds * 1000).toISOString();

export function screen(overrides: Partial<Screen> = {}): Screen {
  return { width: 80, height: 48, colour: false, now: NOW, ...overrides };
}

export function running(
  name: string,
  more: Partial<WrapperView> = {},
): WrapperView {
  return {
    namespace: 'team-a',
    name,
    uid: `uid-${name}`,
    dialect: 'v1beta1',
    state: 'Running',
    stage: 'Running',
    message: '2 of 2 pods running.',
    priority: 0,
    effectivePriority: more.priority ?? 0,
    retries: { used: 0 },
    earlierAttempts: [],
    preemptionCount: 0,
    preemptions: [],
    demand: { cpu: '4', memory: '16Gi', 'nvidia.com/gpu': '6' },
    pods: { expected: 2, pending: 0, running: 2, succeeded: 0, failed: 0 },
    attempts: 1,
    createdAt: secondsAgo(300),
    admittedAt: secondsAgo(200),
    items: [],
    warnings: [],
    history: [],
    ...more,
  };
}

export function waiting(
  name: string,
  position: number | undefined,
  more: Partial<WrapperView> = {},
) {
  return running(name, {
    state: 'Pending',
    stage: 'Waiting',
    reason: 'InsufficientResources',
    message: GPU_GAP,
    position,
    demand: { 'nvidia.com/gpu': '8' },
    pods: { expected: 1, pending: 0, running: 0, succeeded: 0, failed: 0 },
    admittedAt: undefined,
    ...more,
  });
}

export function finished(name: string, failure?: string) {
  const stage = failure ? 'Failed' : 'Completed';
  return running(name, {
    state: stage,
    stage,
    message: failure ?? 'All done.',
    finishedAt: secondsAgo(30),
  });
}

export function pool(gpusUsed = 6, taints: string[] = []): PoolView {
  const use = (label: string, used: number, capacity: number, unit = '') => ({
    resource: label,
    label,
    used: `${used}${unit}`,
    capacity: `${capacity}${unit}`,
    words: `${used}${unit} of ${capacity}${unit}`,
    fraction: used / capacity,
  });
  return {
    taints,
    nodes: 2,
    resources: [
      use('GPU', gpusUsed, 8),
      use('CPU', 4, 64),
      use('memory', 16, 256, 'Gi'),
    ],
  };
}

export function cluster(more: Partial<QueueView['cluster']> = {}) {
  return {
    pools: [pool()],
    nodes: { open: 2, tainted: 0, cordoned: 0, notReady: 0 },
    counts: { Running: 1 },
    waiting: 2,
    ...more,
  };
}

export function report(
  queue: Partial<QueueView> = {},
  more: Partial<QueueReport> = {},
): QueueReport {
  const lists = { running: [], waiting: [], finished: [], ...queue };
  const counts: QueueView['counts'] = {};
  for (const { stage } of [
    ...lists.running,
    ...lists.waiting,
    ...lists.finished,
  ]) {
    counts[stage] = (counts[stage] ?? 0) + 1;
  }
  return {
    namespace: 'team-a',
    notices: [],
    queue: { cluster: cluster(), counts, othersAhead: 0, ...lists },
    ...more,
  };
}

/** Lines as one text, so that a sentence can be found wherever it was wrapped. */
export const unwrapped = (lines: string[]) =>
  lines.join(' ').replace(/\s+/g, ' ');
