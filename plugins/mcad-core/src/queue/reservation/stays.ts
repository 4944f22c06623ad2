// Work that the queue manages, and when at the latest it gives its room back.
import {
  completionRule,
  isEvictable,
  stoppingTime,
  timeLeft,
} from '../../appwrapper/lifecycle';
import type { Wrapper } from '../../appwrapper/model';
import type { Pod } from '../../kube';
import type { Charge } from '../../quota/Ledger';
import type { QueueSettings } from '../context';
import type { Holder, Tenant } from '../state/tenant';
import { startingTime } from './gap';

/** How surely something ends. The order counts: room is sought behind the surest first. */
export const ENDS = { byLimit: 0, sometime: 1, never: 2 } as const;
export type Ends = (typeof ENDS)[keyof typeof ENDS];

export interface Stay {
  ends: Ends;
  /** `Infinity` unless it ends by a limit. */
  until: number;
  since: number;
  charge: Charge;
  /** Undefined for pods that are on their way out. */
  wrapper?: Wrapper;
  pods: readonly Pod[];
}

const DEFAULT_GRACE_SECONDS = 30;
/** A longer limit counts as none, or a reservation behind it would idle nodes for as long. */
const LONGEST_AWAITED_MS = 7 * 24 * 3_600_000;

const ifAwaited = (span: number) =>
  span > LONGEST_AWAITED_MS ? Infinity : span;

/** When it is told to stop, at the latest. */
function stopOf(wrapper: Wrapper, admittedAt: number, settings: QueueSettings) {
  const { phase, placed, startedAt, retryAt, finishedAt } = wrapper.record;
  if (!isEvictable(wrapper)) return Infinity;
  if (phase === 'Kept')
    return Date.parse(finishedAt ?? '') + ifAwaited(wrapper.policy.keepFailed);
  const isUnderWay =
    phase === 'Running' && (placed || settings.admitBy !== 'quota');
  const start = isUnderWay
    ? Date.parse(startedAt ?? '') || admittedAt
    : (Date.parse(retryAt ?? '') || admittedAt) + startingTime(settings);
  return start + ifAwaited(timeLeft(wrapper));
}

/** Of a wrapper that holds room, or is just being given some. */
export function stayOfHolder(
  holder: Pick<
    Holder,
    'wrapper' | 'admittedAt' | 'charge' | 'pods' | 'backfill'
  >,
  settings: QueueSettings,
): Stay {
  const { wrapper, admittedAt, charge, pods, backfill } = holder;
  const until = Math.min(
    stopOf(wrapper, admittedAt, settings) + stoppingTime(wrapper) || Infinity,
    Date.parse(backfill?.goneBy ?? '') || Infinity,
  );
  const isEndless =
    wrapper.record.phase === 'Kept' ||
    (completionRule(wrapper).by === 'nothing' &&
      wrapper.items.some(({ adapter }) => adapter.lifetime === 'service'));
  const unlimited = isEndless ? ENDS.never : ENDS.sometime;
  const ends = until < Infinity ? ENDS.byLimit : unlimited;
  return { ends, until, since: admittedAt, charge, wrapper, pods };
}

/** Of pods that are being removed. */
export function stayOfRemains({ livePods, charge, since }: Tenant): Stay {
  const until = livePods.reduce(
    (latest, { metadata }) =>
      Math.max(
        latest,
        Date.parse(metadata.deletionTimestamp ?? '') ||
          since + DEFAULT_GRACE_SECONDS * 1000,
      ),
    0,
  );
  return { ends: ENDS.byLimit, until, since, charge, pods: livePods };
}

/** After a lapse, nothing is held again behind what has been in the way since then. */
export function isStuck({ ends, until, since }: Stay, lapsedAt?: number) {
  if (lapsedAt === undefined) return false;
  if (ends === ENDS.never) return true;
  return (ends === ENDS.byLimit ? until : since) <= lapsedAt;
}
