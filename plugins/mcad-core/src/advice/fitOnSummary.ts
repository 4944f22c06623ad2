// For a person with rights to one namespace: an estimate from QueueStatus, which says what it cannot know.
import type { AppWrapper, Waiting } from '../appwrapper/api';
import {
  readWrapper,
  totalRequests,
  type PodSet,
  type Wrapper,
} from '../appwrapper/model';
import { addResources, raiseResources, readResources } from '../placement';
import { settingsOf } from '../queue/estimates/reservationView';
import { gateOf } from '../queue/gates';
import { NamespaceQuotas, NamespaceUse } from '../queue/namespaceQuotas';
import type { QueueSummary } from '../queue/queueStatus';
import { quotaObstacle } from '../queue/quotaDiagnosis';
import { endsWithin } from '../queue/reservation/gap';
import { covers } from '../queue/room';
import { describeShortfalls } from '../queue/shortfalls';
import type { QuotaForest, QuotaNode } from '../quota/forest';
import { leavesFor, namesOfLeaves } from '../quota/leaves';
import type { Charge, Ledger } from '../quota/Ledger';
import { surelyFits, surelyMisfits } from './bounds';
import {
  fitOf,
  fitOutsideQueue,
  isAboutNodes,
  verdictOnWait,
  withPodCaveats,
  type Fit,
} from './fit';
import { estimatorOnSummary, withEstimate } from './fitEstimates';
import {
  guessLeaves,
  knownCharges,
  UNSEEN,
  type NamespaceSight,
} from './inference';
import { surveyShapes } from './nodeSurvey';
import {
  picksNodes,
  sketchNodes,
  withoutPicks,
  type Sketch,
} from './sketchNodes';
import { sketchForest, sketchLedger } from './sketchQuotas';
import { sentences } from './words';

interface Obstacle {
  waiting: Waiting;
  caveats: string[];
}

const DEPENDS_ON_SPREAD =
  'That depends on how the free room is spread over the nodes, which you may not list.';
const ROOM_IS_HELD =
  'Room is held for a wrapper that has waited long, and you may not see on which nodes.';
const NODES_UNKNOWN =
  'Nodes that are cordoned, not ready or of a rare size are not described to you, and might take it.';

/** What seems lasting on the nodes that are described is not said of the whole cluster. */
function onKnownNodes({ reason, shortfalls = [] }: Waiting) {
  if (reason !== 'NeverFits') {
    return { reason, message: 'No node in service can take its pods.' };
  }
  const gap = describeShortfalls(shortfalls, 'at most');
  return {
    reason: 'InsufficientResources',
    message: `The nodes in service could not hold it even if they were empty${gap && `: needs ${gap}`}.`,
  };
}

class Estimate {
  private readonly forest: QuotaForest;
  private readonly ledger: Ledger;
  private readonly quotas: NamespaceQuotas;
  private readonly sketch: Sketch;
  /** The pods of the earlier wrappers that would start. */
  private readonly placed: PodSet[] = [];

  constructor(
    private readonly sight: NamespaceSight,
    candidates: Wrapper[],
    private readonly now: number,
  ) {
    const { quotas = [], shapes } = sight.summary;
    const guesses = candidates.map(each => guessLeaves(each, sight));
    this.forest = sketchForest(quotas, [...knownCharges(sight), ...guesses]);
    this.ledger = sketchLedger(quotas, this.forest);
    // A ResourceQuota's own status has counted the pods.
    const use = new NamespaceUse({ get: () => [] });
    this.quotas = new NamespaceQuotas(sight.resourceQuotas ?? [], use);
    this.sketch = sketchNodes(shapes);
  }

  judge(wrapper: Wrapper): Fit {
    const { summary, resourceQuotas } = this.sight;
    const policy = { required: Boolean(summary.blocked), trustEarlier: true };
    const guess = guessLeaves(wrapper, this.sight);
    const leaves =
      gateOf(wrapper, policy) ?? this.leavesOf(wrapper, guess.unknown);
    if (!Array.isArray(leaves)) {
      const { reason, message } = leaves;
      return fitOf(wrapper, verdictOnWait(leaves), { reason, message });
    }
    const declared = new Map(totalRequests(wrapper.podSets));
    const amounts = raiseResources(declared, totalRequests(wrapper.inferred));
    const charge = { leaves, amounts };
    const quota = namesOfLeaves(
      leaves.filter(each => !guess.unknown.includes(each.tree.name)),
    );
    const obstacle =
      this.obstacleOf(wrapper, charge) ?? this.behindReservation(wrapper);
    if (obstacle) return this.refuse(wrapper, charge, obstacle, quota);
    this.admit(wrapper, charge);
    const caveats = sentences(
      ...guess.caveats,
      !surelyFits(this.placed, summary.shapes) && DEPENDS_ON_SPREAD,
      this.hasUncheckedPicks(wrapper) && UNSEEN.labels,
      this.mayMeetReservation(wrapper) && ROOM_IS_HELD,
      !resourceQuotas && UNSEEN.resourceQuotas,
    );
    return fitOf(wrapper, 'start', { quota, caveats });
  }

  /** Where its leaf is unknown, it is held only against the root. */
  private leavesOf({ namespace, object }: Wrapper, unknown: string[]) {
    const { trees, problems } = this.forest;
    const known = trees.filter(({ name }) => !unknown.includes(name));
    const { labels } = object.metadata;
    const leaves = leavesFor({ trees: known, problems }, { namespace, labels });
    const roots = trees.flatMap(t => (known.includes(t) ? [] : (t.root ?? [])));
    return Array.isArray(leaves) ? [...leaves, ...roots] : leaves;
  }

  private podSetsOf({ podSets }: Wrapper) {
    const byQuotaAlone = this.sight.summary.settings?.admitBy === 'quota';
    return byQuotaAlone ? [] : podSets.map(withoutPicks);
  }

  private hasUncheckedPicks(wrapper: Wrapper): boolean {
    return (
      this.podSetsOf(wrapper).length > 0 && wrapper.podSets.some(picksNodes)
    );
  }

  private onNodes(wrapper: Wrapper): Obstacle | undefined {
    const { nodes, shapes } = this.sight.summary;
    const demand = { podSets: this.podSetsOf(wrapper), shape: wrapper.shape };
    if (this.sketch.room.fits(demand.podSets)) return undefined;
    const waiting = this.sketch.diagnosis.explain(demand);
    const { reason } = waiting;
    if (reason === 'Fragmentation' && !surelyMisfits(demand.podSets, shapes)) {
      const message =
        'Enough is free in total, but perhaps not on single nodes.';
      return { waiting: { reason, message }, caveats: [DEPENDS_ON_SPREAD] };
    }
    const all = Object.values(nodes).reduce((sum, each) => sum + each);
    const described = shapes.reduce((sum, shape) => sum + shape.nodes, 0);
    const isOpen = verdictOnWait(waiting) === 'never' && described < all;
    return { waiting, caveats: isOpen ? [NODES_UNKNOWN] : [] };
  }

  /** As in the controller, what can never be mended is said first. */
  private obstacleOf(wrapper: Wrapper, charge: Charge): Obstacle | undefined {
    const obstacles = [
      this.quotas.obstacle(wrapper),
      quotaObstacle(this.ledger, charge),
    ].flatMap((waiting): Obstacle[] =>
      waiting ? [{ waiting, caveats: [] }] : [],
    );
    const nodes = this.onNodes(wrapper);
    if (nodes) obstacles.push(nodes);
    const lasting = obstacles.find(o => verdictOnWait(o.waiting) === 'never');
    return lasting ?? obstacles[0];
  }

  private mayMeetReservation(wrapper: Wrapper): boolean {
    const { summary } = this.sight;
    const { uid, gapUntil = '' } = summary.reservation ?? {};
    const holder = summary.queue.find(place => place.uid === uid);
    const gap = Date.parse(gapUntil) - this.now;
    return (
      uid !== undefined &&
      wrapper.priority <= (holder?.priority ?? 0) &&
      !endsWithin(wrapper, gap, settingsOf(summary))
    );
  }

  /** Of the room that is free, some is held. */
  private behindReservation(wrapper: Wrapper): Obstacle | undefined {
    const { reservation, shapes } = this.sight.summary;
    if (!reservation || !this.mayMeetReservation(wrapper)) return undefined;
    const open = new Map<string, bigint>();
    for (const { free } of shapes) addResources(open, readResources(free));
    addResources(open, readResources(reservation.idle), -1);
    const podSets = [...this.placed, ...this.podSetsOf(wrapper)];
    if (reservation.nodes && covers(open, totalRequests(podSets)))
      return undefined;
    const message =
      'There is room for it, but that is held for a wrapper that has waited longer.';
    return {
      waiting: { reason: 'BehindReservation', message },
      caveats: [ROOM_IS_HELD],
    };
  }

  private admit(wrapper: Wrapper, charge: Charge): void {
    const podSets = this.podSetsOf(wrapper);
    this.sketch.room.take(podSets);
    this.placed.push(...podSets);
    this.ledger.add(charge, 1);
    this.quotas.charge(wrapper);
  }

  private mayPreempt({ reason }: Waiting, { leaves, amounts }: Charge) {
    if (!this.sight.summary.settings?.preemption) return undefined;
    if (reason === 'ResourceQuota') return undefined;
    const borrows = (node: QuotaNode) =>
      node.tree.resources.some(
        each => amounts.get(each) && this.ledger.left(node, each) < 0n,
      );
    const hasLent = leaves.some(
      leaf =>
        this.ledger.hasRoom(leaf, amounts) &&
        [...leaf.tree.nodes.values()].some(borrows),
    );
    return hasLent
      ? 'It is within its own quota while others borrow, so it may well start by preempting them. That takes work into account that you may not see.'
      : 'It may start by preempting work of a lower priority, or work that borrows. You may not see all such work.';
  }

  private refuse(
    wrapper: Wrapper,
    charge: Charge,
    { waiting, caveats }: Obstacle,
    quota: Fit['quota'],
  ): Fit {
    const { summary } = this.sight;
    // Exit code 3 tells a script to give up, and so takes certainty.
    const verdict = caveats.length ? 'wait' : verdictOnWait(waiting);
    const mayPass = verdictOnWait(waiting) === 'wait';
    return fitOf(wrapper, verdict, {
      ...(caveats.includes(NODES_UNKNOWN)
        ? onKnownNodes(waiting)
        : { reason: waiting.reason, message: waiting.message }),
      position: positionOf(wrapper, summary),
      quota,
      nodes: isAboutNodes(waiting)
        ? surveyShapes(wrapper.podSets, summary)
        : undefined,
      caveats: sentences(
        ...caveats,
        // A selector only takes nodes away, so it casts no doubt on `never`.
        verdict === 'wait' && this.hasUncheckedPicks(wrapper) && UNSEEN.labels,
        mayPass && this.mayPreempt(waiting, charge),
      ),
    });
  }
}

function positionOf({ priority }: Wrapper, summary: QueueSummary) {
  const own = Math.min(priority, summary.settings?.maxPriority ?? Infinity);
  const { queue } = summary;
  const ahead = queue.filter(place => (place.priority ?? 0) >= own).length;
  const isTold = ahead < queue.length || queue.length === summary.waiting;
  return isTold ? ahead + 1 : undefined;
}

/** Judges these wrappers as if they were submitted one after the other. */
export function fitOnSummary(
  candidates: readonly AppWrapper[],
  sight: NamespaceSight,
  now: number,
): Fit[] {
  const { summary } = sight;
  const outlook = { summary, now, estimator: estimatorOnSummary(summary) };
  const wrappers = candidates.map(readWrapper);
  const estimate = new Estimate(sight, wrappers, now);
  return wrappers.map(wrapper => {
    const fit =
      fitOutsideQueue(wrapper, sight.summary.settings?.admitBy) ??
      estimate.judge(wrapper);
    return withPodCaveats(
      withEstimate(fit, wrapper, outlook),
      wrapper,
      sight.resourceQuotas,
    );
  });
}
