import type { AppWrapper, Wrapper, WrapperStep } from '@mcad/core';
import type { LogKeeper } from '../../evidence/LogKeeper';
import type { AdmissionLoop } from '../admission/AdmissionLoop';
import type { ClaimCache } from '../caches/ClaimCache';
import type { FirstSightings } from '../admission/FirstSightings';
import type { ItemWatches } from './ItemWatches';
import type { QueueCaches } from '../caches/queueCaches';
import type { QueueMetrics } from '../metrics/QueueMetrics';
import type { ServedKinds } from '../caches/ServedKinds';

export interface WrapperLoopParts {
  caches: QueueCaches;
  admissions: AdmissionLoop;
  claims: ClaimCache;
  firstSightings: FirstSightings;
  kinds: ServedKinds;
  logs: LogKeeper;
  watches: ItemWatches;
  metrics: QueueMetrics;
  hub?: MemberLoops;
  arrays: { takes(object: AppWrapper): boolean };
}

/** On a hub, where placed wrappers are handed over. */
interface MemberLoops {
  wake(object: AppWrapper): void;
  place(wrapper: Wrapper, step: WrapperStep): WrapperStep;
}
