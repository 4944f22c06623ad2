import type { Wrapper } from '../../appwrapper/model';

/** The room that is held for one waiting wrapper, as of one pass. */
export interface Reservation {
  holder: Wrapper;
  since: number;
  /** By name. Empty when only quota is held. */
  nodes: readonly string[];
  /** When the work in its way must be gone. Undefined if some of that has no time limit. */
  startBy?: number;
  /** Work that is surely gone by then may use the held room. Undefined when there is no gap. */
  gapUntil?: number;
  /** When it lapses unless it makes progress. */
  lapsesAt: number;
}
