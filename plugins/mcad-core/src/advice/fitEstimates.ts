// When wrappers that would wait would start.
import type { Wrapper } from '../appwrapper/model';
import type { Estimate } from '../queue/estimates/api';
import { forecastQueue } from '../queue/estimates/forecast';
import { estimateFromOpenings } from '../queue/estimates/Openings';
import { estimateByReason } from '../queue/estimates/publish';
import { limitToStartNow } from '../queue/estimates/reservationView';
import { sceneOf } from '../queue/estimates/scene';
import { viewEstimate, type EstimateView } from '../queue/estimates/view';
import type { QueuePlan } from '../queue/plan';
import type { QueueSummary } from '../queue/queueStatus';
import type { Fit } from './fit';

type Estimator = (wrapper: Wrapper, fit: Fit) => EstimateView;

/** The openings are of nodes, and say nothing of when these end. */
const ABOUT_QUOTA = ['QuotaExceeded', 'ResourceQuota'];

/** Plays a plan forward as the controller would, once, when it is first asked. */
export function estimatorOnPlan(plan: QueuePlan, now: number): Estimator {
  let estimateOf: ((uid: string) => Estimate) | undefined;
  const play = (): ((uid: string) => Estimate) => {
    const scene = sceneOf(plan.planner, plan, now);
    if (typeof scene === 'string') return () => ({ unknown: scene });
    const { estimates } = forecastQueue(scene);
    return uid => estimates.get(uid) ?? { unknown: 'TooFar' };
  };
  return ({ uid }) => viewEstimate((estimateOf ??= play())(uid));
}

/** From the room that `QueueStatus` says the line will leave. */
export function estimatorOnSummary({ forecast }: QueueSummary): Estimator {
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
  }: { summary: QueueSummary; now: number; estimator: Estimator },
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
