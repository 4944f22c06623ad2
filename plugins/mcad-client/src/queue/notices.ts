import { keyOf, toTimestamp, type findMissingDevices } from '@mcad/core';
import type { LeaseObject } from '@mcad/kube';
import type { SummaryRead } from './controllerState';
import type { Unreadable } from './refusals';

/** What a notice is about, for programs. */
export type NoticeReason =
  /** `--watch` has lost the server, and shows the last known state. */
  | 'Disconnected'
  /** Nobody holds the controller's Lease, or by your clock it lapsed over 10 s ago. */
  | 'NoLeader'
  /** The controller has never run, or the `QueueStatus` cannot be read. */
  | 'NoQueueStatus'
  /** No job at all is being admitted. */
  | 'Blocked'
  /** Ready nodes have GPUs or other devices that they do not offer. */
  | 'DevicesMissing'
  /** You may not list wrappers there. Capacity is still shown. */
  | 'WrappersForbidden'
  /** You may not list pods, so they are left out. */
  | 'PodsForbidden'
  /** You may not list all ResourceSlices and claims, so their devices are left out. */
  | 'DevicesForbidden'
  /** You may not list Events, so they are left out. */
  | 'EventsForbidden'
  /** Kept logs could not be read. */
  | 'NoKeptLogs'
  /** Jobs of other namespaces are ahead of one of this namespace. */
  | 'OthersAhead'
  /** `-l` leaves some out. */
  | 'Selected'
  /** The screen of `status` has read only a part of a long queue. */
  | 'Abridged'
  /** You may not list nodes, so `explain` counts them by size and `nodes` gives totals. */
  | 'NodesForbidden'
  /** There are members, but the controller runs without `--dispatcher`. */
  | 'NotAHub'
  /** `nodes` shows a hub's own nodes, and its jobs run on those of its members. */
  | 'OnAHub'
  /** `fit` found that `submit` would be refused. */
  | 'NotSubmittable';

/** Something that a reader has to know so as not to be misled by the rest. */
export interface Notice {
  reason: NoticeReason;
  message: string;
}

/** A Lease's times are from the controller's clock, and the present is from the reader's. */
const CLOCK_MARGIN_MS = 10_000;

const WITHOUT_SUMMARY: Record<Unreadable, string> = {
  NotFound:
    'There is no QueueStatus, so capacity and positions are unknown. Has the controller ever run?',
  NotInstalled:
    "mcad's QueueStatus CRD is not installed, so capacity and positions are unknown. An admin can apply its install.yaml or its Helm chart.",
  Forbidden:
    'You may not read the QueueStatus, so capacity and positions are unknown.',
};

/** What a reader has to know of the `QueueStatus`, or of its absence. */
export function summaryNotices(summary: SummaryRead): Notice[] {
  if (typeof summary === 'string') {
    return [{ reason: 'NoQueueStatus', message: WITHOUT_SUMMARY[summary] }];
  }
  const { blocked, missingDevices } = summary;
  const notices: Notice[] = [];
  if (blocked) notices.push({ reason: 'Blocked', message: blocked });
  if (missingDevices) {
    const message = describeMissingDevices(missingDevices);
    notices.push({ reason: 'DevicesMissing', message });
  }
  return notices;
}

/** A notice if the controller's Lease says that it is down. */
export function leaseNotices(
  lease: LeaseObject | undefined,
  now: number,
): Notice[] {
  if (!lease) return [];
  const { holderIdentity, renewTime, leaseDurationSeconds } = lease.spec ?? {};
  const lapsesAt =
    Date.parse(renewTime ?? '') + (leaseDurationSeconds ?? 0) * 1000;
  const hasLapsed = now > lapsesAt + CLOCK_MARGIN_MS;
  if (holderIdentity && !hasLapsed) return [];
  const sign = holderIdentity
    ? `its Lease ${keyOf(lease)} lapsed at ${toTimestamp(lapsesAt)}`
    : `nobody holds its Lease ${keyOf(lease)}`;
  return [
    {
      reason: 'NoLeader',
      message: `The controller seems to be down: ${sign}. Until it is back, nothing starts and these figures may be old.`,
    },
  ];
}

/** `in namespace team-a`, or `in all namespaces`. */
export function inScope(namespace: string | undefined): string {
  return namespace ? `in namespace ${namespace}` : 'in all namespaces';
}

/** One sentence on devices that have vanished from nodes. */
export function describeMissingDevices(
  missing: NonNullable<ReturnType<typeof findMissingDevices>>,
): string {
  const parts = missing.map(
    ({ resource, amount, nodes }) =>
      `${amount} ${resource} on ${nodes} ${nodes === 1 ? 'node' : 'nodes'}`,
  );
  return `Devices have vanished from what nodes offer: ${parts.join(' and ')}.`;
}
