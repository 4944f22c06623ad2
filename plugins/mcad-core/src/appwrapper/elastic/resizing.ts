// Records each change of size, and then carries it out. After a crash the record says what is left to do.
import { sameJson } from '../../kube';
import type { WrapperRecord } from '../api';
import type { ElasticRecord } from '../api/elasticSchema';
import { earliest, needsAutoscaler } from '../lifecycle/clocks';
import { dialectStatus } from '../lifecycle/dialectStatus';
import { firstUnplaceablePod } from '../lifecycle/failFast';
import { boundedMessage } from '../lifecycle/messages';
import type { AttemptState, WrapperStep, WriteStatus } from '../lifecycle/step';
import { resized, withoutChanges, type NewSize } from './changes';
import { elasticSetsOf, headroomOf } from './elasticSets';
import { resizePatches } from './resizePatches';

/** The phases in which it has all its pods, or has them to come. */
const RESIZABLE_PHASES = ['Creating', 'Running', 'Resetting'];

const NO_MORE_WORK = 'It has no work for more pods.';

function writeSize(
  seen: AttemptState,
  fields: Partial<WrapperRecord>,
  event?: WriteStatus['event'],
): WriteStatus {
  const status = dialectStatus(seen, { ...seen.record, ...fields });
  return { do: 'write', status, urgency: 'dispatch', event };
}

function recordChange(
  seen: AttemptState,
  { elastic, ...rest }: NonNullable<AttemptState['resize']>,
) {
  const { reason = '', message = '' } = elastic.change ?? {};
  // Between two attempts there is no object to change.
  const next =
    seen.record.phase === 'Resetting' ? withoutChanges(elastic) : elastic;
  const event = { type: 'Normal', reason, message } as const;
  return writeSize(seen, { ...rest, elastic: next }, event);
}

/** Pods that kube-scheduler cannot place are given up, as far as the smallest size allows. */
function unplaced(seen: AttemptState, elastic: ElasticRecord) {
  const { wrapper, record, settings, pods, now } = seen;
  const patience = needsAutoscaler(settings, record) ? settings.nodeWait : 0;
  const sizes = new Map<string, NewSize>();
  let [dueAt, why] = [Infinity, ''];
  for (const { size, ...live } of elasticSetsOf(wrapper, elastic.sets, pods)) {
    const stuck = live.pods.filter(pod => firstUnplaceablePod([pod]));
    const first = firstUnplaceablePod(stuck);
    const isSettled = size.from === undefined && live.pods.length <= size.pods;
    if (!first || !isSettled || size.pods <= size.min) continue;
    dueAt = Math.min(dueAt, first.giveUpAt + patience);
    if (first.giveUpAt + patience > now) continue;
    const left = Math.max(size.min, live.pods.length - stuck.length);
    const leaving = stuck
      .slice(0, Math.max(0, live.pods.length - left))
      .map(({ metadata }) => metadata.name);
    sizes.set(size.id, { pods: left, leaving });
    why = `. ${first.message}`;
  }
  const next = sizes.size > 0 && resized(elastic, sizes, { why, now });
  return { dueAt, step: next && recordChange(seen, { elastic: next }) };
}

function carryOut(seen: AttemptState, elastic: ElasticRecord) {
  if (elastic.sets.every(({ from }) => from === undefined)) return undefined;
  const patches = resizePatches(seen.wrapper, seen.pods);
  const sets = elastic.sets.map(({ from, ...set }) => set);
  const refused = (cause: string) => {
    const refusal = boundedMessage(`It cannot be resized: ${cause}`);
    const kept = elastic.sets.map(({ id, min, max, pods, from = pods }) => ({
      ...{ id, min, max, pods: from },
    }));
    return writeSize(
      seen,
      { elastic: { sets: kept, refusal } },
      { type: 'Warning', reason: 'ResizeRefused', message: refusal },
    );
  };
  const done = writeSize(seen, { elastic: { ...elastic, sets } });
  return patches && ({ do: 'resize', patches, done, refused } as const);
}

/** The queue says nothing of one that asks for no more, nor of any during a pause. */
function limitOf(seen: AttemptState, { sets, limit }: ElasticRecord) {
  const { wrapper, pods, whyNotLarger = limit } = seen;
  const small = sets.filter(set => set.pods < set.max);
  const live = elasticSetsOf(wrapper, small, pods);
  if (live.length > 0 && live.every(each => headroomOf(wrapper, each) === 0))
    return NO_MORE_WORK;
  return whyNotLarger === NO_MORE_WORK ? undefined : whyNotLarger;
}

/** A pod that has been given up before it had a node says nothing of how the rest are doing. */
function withoutGivenUp({ pods }: AttemptState, { sets }: ElasticRecord) {
  const leaving = new Set(sets.flatMap(set => set.leaving ?? []));
  return pods.filter(
    ({ metadata, spec }) => spec.nodeName || !leaving.has(metadata.name),
  );
}

/** The step of its phase, but for what an elastic wrapper must do first. */
export function withResizing(
  observed: AttemptState,
  stepOfPhase: (seen: AttemptState) => WrapperStep,
): WrapperStep {
  const { phase, elastic: stored } = observed.record;
  if (!stored || !RESIZABLE_PHASES.includes(phase))
    return stepOfPhase(observed);
  const { resize, eviction } = observed;
  if (resize && !eviction && !sameJson(resize.elastic.sets, stored.sets))
    return recordChange(observed, resize);
  const elastic = { ...stored, limit: limitOf(observed, stored) };
  const seen = { ...observed, record: { ...observed.record, elastic } };
  if (phase !== 'Running' || stored.refusal) return stepOfPhase(seen);
  const { dueAt, step } = unplaced(seen, elastic);
  const next =
    step || stepOfPhase({ ...seen, pods: withoutGivenUp(seen, elastic) });
  const goesOn =
    next.do === 'rest' ||
    (next.do === 'write' && next.status.mcad?.phase === phase);
  return (
    (goesOn && !step && carryOut(seen, elastic)) ||
    (next.do === 'rest'
      ? { ...next, wakeAt: earliest(next.wakeAt, dueAt) }
      : next)
  );
}
