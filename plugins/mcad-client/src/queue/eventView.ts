import { tell, type KubeObject, type Viewer } from '@mcad/core';

/** A core Event. One that was written through events.k8s.io has the last two fields. */
export interface KubeEvent extends KubeObject {
  involvedObject: { kind?: string; name?: string; uid?: string };
  type?: string;
  reason?: string;
  message?: string;
  count?: number;
  lastTimestamp?: string | null;
  eventTime?: string | null;
  series?: { count?: number; lastObservedTime?: string };
}

/** An Event, whichever API wrote it. */
export interface EventView {
  /** When it last happened. */
  time: string;
  type: string;
  reason: string;
  /** What it is about, as `Kind/name`. */
  object: string;
  message: string;
  count: number;
}

/** An Event as this viewer may see it. */
export function viewEvent(event: KubeEvent, viewer?: Viewer): EventView {
  const { involvedObject, series = {}, metadata } = event;
  return {
    time:
      series.lastObservedTime ??
      event.lastTimestamp ??
      event.eventTime ??
      metadata.creationTimestamp,
    type: event.type ?? 'Normal',
    reason: event.reason ?? '',
    object: `${involvedObject.kind}/${involvedObject.name}`,
    message: tell(event.message ?? '', viewer),
    count: series.count ?? event.count ?? 1,
  };
}
