import type { Wrapper } from '../../appwrapper/model';
import type { Resources } from '../../placement';

/** The room that is held for one waiting wrapper, as of one pass. */
export interface Reservation {
  holder: Wrapper;
  since: number;
  /** By name. Empty when only quota is held. */
  nodes: readonly string[];
  /** The part of the held room that is free now. */
  idle: Resources;
  /** When the work in its way must be gone. Undefined if some of that has no time limit. */
  startBy?: number;
  /** Work that is surely gone by then may use the held room. Undefined when there is no gap. */
  gapUntil?: number;
  /** When it lapses unless it makes progress. */
  lapsesAt: number;
}
