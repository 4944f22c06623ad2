// Lets work past one reservation, on terms that cannot delay it.
import type { Backfill } from '../../appwrapper/api';
import { avoiding, type PodSet, type Wrapper } from '../../appwrapper/model';
import { toMicroTime } from '../../kube';
import type { Contender } from '../turns';
import { endsWithin } from './gap';
import { canAvoid, type HeldRoom } from './HeldRoom';
import { Precedence } from './Precedence';
import type { PassParts } from './Surveyor';

/** One way to start. */
export interface Way {
  /** The terms that it must keep to. */
  backfill?: Backfill;
  /** It leaves the held room alone, or has left it in time. */
  isHarmless?: boolean;
}

function wayAvoiding(wrapper: Wrapper, avoidNodes: string[]): Way | undefined {
  if (!canAvoid(wrapper, avoidNodes.length)) return undefined;
  return {
    backfill: avoidNodes.length > 0 ? { avoidNodes } : undefined,
    isHarmless: true,
  };
}

export class Gate {
  private readonly crowdedOut = new Set<string>();
  private readonly gap: number;
  private readonly order: Precedence;

  constructor(
    readonly holder: Contender,
    readonly held: HeldRoom,
    private readonly parts: PassParts,
  ) {
    this.gap = held.wait.time - parts.now;
    this.order = new Precedence(holder, parts);
  }

  /** Whether it comes after the holder. */
  binds(contender: Contender): boolean {
    const isBound =
      this.hasBound(contender) || this.order.comesLater(contender);
    if (isBound && !contender.hasClaim) contender.kin.boundBy = this;
    return isBound;
  }

  /** The same, for a caller that does not go in order. It neither reads nor leaves a mark on the kin. */
  wouldBind(contender: Contender): boolean {
    return this.order.comesLater(contender);
  }

  /** Kin take their turns in order, so once one is bound, the rest are. */
  hasBound({ kin, hasClaim }: Contender): boolean {
    return !hasClaim && kin.boundBy === this;
  }

  endsInTime(contender: Contender): boolean {
    const { gap, parts } = this;
    return (
      contender.secondsLeft * 1000 <= gap &&
      endsWithin(contender.wrapper, gap, parts.state.context.settings)
    );
  }

  /** Through the held room, if its time limit allows. */
  through(contender: Contender): Way | undefined {
    if (!this.endsInTime(contender)) return undefined;
    const backfill = { goneBy: toMicroTime(this.held.wait.time) };
    return { backfill, isHarmless: true };
  }

  /** Beside the held room, if that is free now. */
  beside(contender: Contender, podSets: readonly PodSet[]): Way | undefined {
    const { wrapper } = contender;
    const { room } = this.parts.state;
    if (this.crowdedOut.has(wrapper.shape) || !this.held.sparesQuota(contender))
      return undefined;
    if (room.fits(this.held.atBest(podSets))) {
      const way = wayAvoiding(wrapper, this.held.nodesToAvoid(wrapper));
      if (!way || room.fits(avoiding(podSets, way.backfill?.avoidNodes)))
        return way;
    }
    this.crowdedOut.add(wrapper.shape);
    return undefined;
  }

  /** On other nodes altogether, whoever is there now. */
  elsewhere(contender: Contender): Way | undefined {
    return this.held.sparesQuota(contender)
      ? wayAvoiding(contender.wrapper, this.held.names)
      : undefined;
  }

  pass(contender: Contender, { backfill }: Way): void {
    this.order.noteUse();
    if (backfill?.goneBy) return;
    this.held.charge(contender);
    this.held.expect(avoiding(contender.wrapper.podSets, backfill?.avoidNodes));
  }
}
