import { viewWrapper, type AppWrapper, type WrapperView } from '@mcad/core';
import type { KubeClient } from '@mcad/kube';
import { setTimeout as sleep } from 'node:timers/promises';
import { readLease, readSummary } from './controllerState';
import { leaseNotices, summaryNotices } from './notices';
import { TrackedWrappers, type Tracked } from './TrackedWrappers';
import { waitVerdict, type WaitGoal, type WaitVerdict } from './waitVerdict';

const CHECK_EVERY_MS = 50;

/** A wrapper as it was when its wait ended. */
export interface AwaitedWrapper extends WrapperView {
  verdict: WaitVerdict;
  deleted: boolean;
}

/** Options of `waitForWrappers`. */
export interface WaitOptions {
  goal: WaitGoal;
  /** Ends the wait. Those that have not reached the goal are given as `waiting`. */
  signal: AbortSignal;
  /** Is told of each state of each wrapper, the first included. */
  onProgress?(awaited: AwaitedWrapper): void;
  /** Is told why a wait may be in vain, as when the controller is down. */
  onNotice?(message: string): void;
}

async function controllerNotices(client: KubeClient) {
  const [summary, lease] = await Promise.all([
    readSummary(client),
    readLease(client),
  ]);
  return [...leaseNotices(lease, Date.now()), ...summaryNotices(summary)];
}

/** Waits until each wrapper has reached the goal, or never will. It outlasts a lost connection. */
export async function waitForWrappers(
  client: KubeClient,
  objects: AppWrapper[],
  { goal, signal, onProgress, onNotice }: WaitOptions,
): Promise<AwaitedWrapper[]> {
  const byUid = new Map<string, AwaitedWrapper>();
  const judge = (tracked: Tracked) => {
    const { uid } = tracked.object.metadata;
    if ((byUid.get(uid)?.verdict ?? 'waiting') !== 'waiting') return;
    const awaited = {
      ...viewWrapper(tracked.object),
      verdict: waitVerdict(goal, tracked),
      deleted: tracked.gone,
    };
    byUid.set(uid, awaited);
    onProgress?.(awaited);
  };
  const isOver = () =>
    signal.aborted ||
    [...byUid.values()].every(({ verdict }) => verdict !== 'waiting');

  for (const object of objects) judge({ object, gone: false });
  if (isOver()) return [...byUid.values()];
  // Only a hint, which must not hold up or end the wait.
  controllerNotices(client).then(
    notices =>
      notices.forEach(({ message }) => isOver() || onNotice?.(message)),
    () => {},
  );
  const wrappers = new TrackedWrappers(client, objects, judge);
  try {
    while (!isOver()) {
      const before = wrappers.outage;
      await sleep(CHECK_EVERY_MS);
      await wrappers.update(signal);
      if (before || !wrappers.outage) continue;
      onNotice?.(
        `The server cannot be read (${wrappers.outage.message}). Trying again.`,
      );
    }
  } finally {
    await wrappers.stop();
  }
  return [...byUid.values()];
}
