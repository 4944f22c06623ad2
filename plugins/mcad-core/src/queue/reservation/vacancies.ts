// When one node, or one quota, comes to have room for one pod after another.
import { addResources, type Resources } from '../../placement';
import { slotsFor } from '../room';
import { ENDS, isStuck, type Ends, type Stay } from './stays';

/** What one stay takes of one node, or of one quota. */
export interface Use {
  stay: Stay;
  requests: Resources;
  count: number;
}

/** Room for some more pods, which is there once the work in its way has gone. */
export interface Vacancy {
  slots: number;
  /** The least sure of that work. */
  ends: Ends;
  /** When the part of it that has a limit is gone; 0 if none has. */
  time: number;
  /** How much of a pod's room the part without a limit takes, up to 1. */
  lack: number;
}

export interface Want {
  requests: Resources;
  count: number;
  lapsedAt?: number;
}

/** Only what is wanted is followed, since a quota may have thousands of users. */
function release(free: Map<string, bigint>, { requests, count }: Use): void {
  for (const [resource, amount] of free) {
    const freed = requests.get(resource);
    if (freed) free.set(resource, amount + freed * BigInt(count));
  }
}

function lackOf(free: Resources, requests: Resources, pods: number): number {
  let lack = 0;
  for (const [resource, amount] of requests) {
    if (amount <= 0n) continue;
    const there = Number(free.get(resource) ?? 0n) / Number(amount);
    lack = Math.max(lack, pods - there);
  }
  return Math.min(1, lack);
}

class Timeline {
  readonly vacancies: Vacancy[] = [];
  private slots = 0;

  constructor(
    private readonly want: Want,
    private readonly limited: readonly Use[],
  ) {}

  get isFull(): boolean {
    return this.slots >= this.want.count;
  }

  /** Lets the work with a limit end, one after another. Returns what is free then. */
  play(from: Resources, ends: Ends): Resources {
    const free = new Map(from);
    this.note(free, ends, 0);
    for (const use of this.limited) {
      if (this.isFull) break;
      release(free, use);
      this.note(free, ends, use.stay.until);
    }
    return free;
  }

  /** The first pod that waits for work without a limit may have a part of its room already. */
  credit(free: Resources): void {
    const index = this.vacancies.findIndex(({ lack }) => lack > 0);
    const first = this.vacancies[index];
    if (!first) return;
    const pods = slotsFor(free, this.want.requests) + 1;
    const lack = lackOf(free, this.want.requests, pods);
    const rest = first.slots > 1 ? [{ ...first, slots: first.slots - 1 }] : [];
    this.vacancies.splice(index, 1, { ...first, slots: 1, lack }, ...rest);
  }

  private note(free: Resources, ends: Ends, time: number): void {
    const { requests, count } = this.want;
    const slots = Math.min(count, slotsFor(free, requests)) - this.slots;
    if (slots <= 0) return;
    this.slots += slots;
    this.vacancies.push({ slots, ends, time, lack: Math.min(1, ends) });
  }
}

/** In the order in which they come, and for no more pods than are wanted. */
export function vacanciesOf(
  free: Resources,
  uses: readonly Use[],
  want: Want,
): Vacancy[] {
  if (want.count > 0 && slotsFor(free, want.requests) >= want.count)
    return [{ slots: want.count, ends: ENDS.byLimit, time: 0, lack: 0 }];
  const byEnds: Record<Ends, Use[]> = [[], [], []];
  for (const use of uses) {
    if (!isStuck(use.stay, want.lapsedAt)) byEnds[use.stay.ends].push(use);
  }
  const timeline = new Timeline(
    want,
    byEnds[ENDS.byLimit].sort((a, b) => a.stay.until - b.stay.until),
  );
  const base = new Map<string, bigint>();
  for (const key of want.requests.keys()) base.set(key, free.get(key) ?? 0n);
  const afterLimits = timeline.play(base, ENDS.byLimit);
  for (const ends of [ENDS.sometime, ENDS.never]) {
    if (timeline.isFull || byEnds[ends].length === 0) continue;
    for (const use of byEnds[ends]) release(base, use);
    timeline.play(base, ends);
  }
  timeline.credit(afterLimits);
  return timeline.vacancies;
}

/** What is surely free at a time. */
export function freeAt(time: number, free: Resources, uses: readonly Use[]) {
  const then = new Map(free);
  for (const { stay, requests, count } of uses) {
    if (stay.until <= time) addResources(then, requests, count);
  }
  return then;
}

/** What several vacancies wait for together. The lack is that behind the least sure work. */
export function allOf(vacancies: readonly Vacancy[]): Vacancy {
  const all: Vacancy = { slots: 1, ends: ENDS.byLimit, time: 0, lack: 0 };
  for (const { ends, time } of vacancies) {
    if (ends > all.ends) all.ends = ends;
    all.time = Math.max(all.time, time);
  }
  for (const { ends, lack, slots } of vacancies) {
    if (ends === all.ends) all.lack += lack * slots;
  }
  return all;
}

export const soonerFirst = (a: Vacancy, b: Vacancy) =>
  a.ends - b.ends || a.lack - b.lack || a.time - b.time;
