import type { AppWrapper, Wrapper } from '@mcad/core';

/** When each wrapper was first seen: in its status once that is written, and here until then. */
export class FirstSightings {
  private readonly byUid = new Map<string, string>();
  private lastMicroseconds = 0;

  /** For those that came while nobody watched, their versions give the order of arrival. */
  constructor(existing: AppWrapper[]) {
    const version = (object: AppWrapper) =>
      Number(object.metadata.resourceVersion);
    for (const object of existing.sort((a, b) => version(a) - version(b))) {
      this.note(object);
    }
  }

  /** Returns a MicroTime. No two wrappers get the same. */
  note({ metadata, status }: AppWrapper): string {
    const known =
      status?.controllerfirsttimestamp ?? this.byUid.get(metadata.uid);
    if (known) return known;
    const now = Math.max(Date.now() * 1000, this.lastMicroseconds + 1);
    this.lastMicroseconds = now;
    const time = new Date(Math.floor(now / 1000))
      .toISOString()
      .replace('Z', `${String(now % 1000).padStart(3, '0')}Z`);
    this.byUid.set(metadata.uid, time);
    return time;
  }

  readonly of = (wrapper: Wrapper): string => this.note(wrapper.object);

  forget({ metadata }: AppWrapper): void {
    this.byUid.delete(metadata.uid);
  }
}
