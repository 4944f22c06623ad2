// When wrappers that would wait would start.
import type { Wrapper } from '../appwrapper/model';
import type { Estimate } from '../queuestatus/estimateSchema';
import { forecastQueue } from '../simulation/forecast';
import { estimateFromOpenings } from '../simulation/Openings';
import { estimateByReason } from '../simulation/publish';
import { limitToStartNow } from '../views/reservationView';
import { sceneOf } from '../simulation/scene';
import { viewEstimate, type EstimateView } from '../views/estimateView';
import type { Queue } from '../queue/Queue';
import type { QueueSummary } from '../queuestatus/api';
import type { Fit } from './fit';

type StartEstimator = (wrapper: Wrapper, fit: Fit) => EstimateView;

/** The openings are of nodes, and say nothing of when these end. */
const ABOUT_QUOTA = ['QuotaExceeded', 'ResourceQuota'];

/** Plays a queue forward as the controller would, once, when it is first asked. */
export function estimatorOnQueue(queue: Queue, now: number): StartEstimator {
  let estimateOf: ((uid: string) => Estimate) | undefined;
  const play = (): ((uid: string) => Estimate) => {
    const scene = sceneOf(queue.sceneSource(), now);
    if (typeof scene === 'string') return () => ({ unknown: scene });
    const { estimates } = forecastQueue(scene);
    return uid => estimates.get(uid) ?? { unknown: 'TooFar' };
  };
  return ({ uid }) => viewEstimate((estimateOf ??= play())(uid));
}

/** From the capacity that `QueueStatus` says the queue will leave. */
export function estimatorOnSummary({ forecast }: QueueSummary): StartEstimator {
  return ({ podSets }, { reason = '' }) =>
    ABOUT_QUOTA.includes(reason) && !forecast?.unknown
      ? viewEstimate({ unknown: 'NotSubmitted' })
      : viewEstimate(estimateFromOpenings(podSets, forecast), true);
}

/** Adds to the answer for one that would wait when it would start, and how it could start now. */
export function withEstimate(
  fit: Fit,
  wrapper: Wrapper,
  {
    summary,
    now,
    estimator,
  }: { summary: QueueSummary; now: number; estimator: StartEstimator },
): Fit {
  const { verdict, reason = '' } = fit;
  if (verdict !== 'wait') return fit;
  const plain: Estimate | undefined =
    reason === 'OtherQueue' ? { unknown: reason } : estimateByReason(reason);
  return {
    ...fit,
    estimate: plain ? viewEstimate(plain) : estimator(wrapper, fit),
    limitToStartNowSeconds:
      reason === 'BehindReservation'
        ? limitToStartNow(wrapper, summary, now)
        : undefined,
  };
}
