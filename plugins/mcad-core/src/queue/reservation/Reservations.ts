// What outlasts a pass. The holder's status has the same, a moment later, for the next leader.
import type { ReservationRecord } from '../../appwrapper/api';
import type { PodSet } from '../../appwrapper/model';
import type { Waiter } from '../state/Line';
import type { Layout } from './chooseNodes';
import type { Outlook } from './Outlook';

export class Reservations {
  /** By UID: of the holder, and of those whose reservation has lapsed. */
  readonly records = new Map<string, ReservationRecord>();
  /** Where the holder's pods were to go, while it had this shape. */
  latest?: { uid: string; shape: string; layout: Layout };
  outlook?: Outlook;
  private hasRead = false;

  /** Only the first pass needs the statuses: after it, they say what it has told them. */
  read(waiters: readonly Waiter[]): void {
    if (this.hasRead) return;
    this.hasRead = true;
    for (const { uid, wrapper } of waiters) {
      const record = wrapper.record.waiting?.reservation;
      if (record) this.records.set(uid, record);
    }
  }

  /** A status tells only the nodes, and not how many pods each was to take. */
  layoutOf({ uid, wrapper }: Waiter, podSets: readonly PodSet[]) {
    const nodes = this.records.get(uid)?.nodes;
    if (!nodes) return undefined;
    if (this.latest?.uid === uid && this.latest.shape === wrapper.shape)
      return this.latest.layout;
    return podSets.map(() => new Map(nodes.map(name => [name, Infinity])));
  }
}
