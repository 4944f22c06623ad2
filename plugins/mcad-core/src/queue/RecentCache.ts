/** Keeps answers that are still being asked for, up to a limit beyond which they are made anew. */
export class RecentCache<Value> {
  private recent = new Map<string, Value>();
  private older = new Map<string, Value>();

  constructor(private readonly limit: () => number) {}

  get(key: string, make: () => Value): Value {
    const known = this.recent.get(key);
    if (known !== undefined) return known;
    const value = this.older.get(key) ?? make();
    this.older.delete(key);
    if (this.recent.size < this.limit()) this.recent.set(key, value);
    return value;
  }

  /** Drops what has not been asked for since the sweep before. */
  sweep(): void {
    this.older = this.recent;
    this.recent = new Map();
  }
}
