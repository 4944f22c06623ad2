import { decideRolloutSettings } from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { WorkQueue } from '../runtime/WorkQueue';
import { writeStatus } from '../runtime/writeStatus';
import type { RolloutCaches } from './RolloutCaches';

/** Writes the status of the Settings that name one ExtendedDaemonSet, which need not exist. */
export function settingsLoop(
  { client, log }: Runtime,
  { settings, nodes }: RolloutCaches,
): WorkQueue {
  return new WorkQueue({
    workers: { urgent: 0, routine: 2 },
    brake: client.brake,
    onError: logFailure(log, 'settingsOf'),
    async work(key) {
      const rivals = settings.byIndex('parent', key);
      for (const { setting, status } of decideRolloutSettings(
        rivals,
        nodes.list(),
      )) {
        await writeStatus(client, settings, setting, status);
      }
      return undefined;
    },
  });
}
