// Equal things as one object, so that a question about them is answered once.
import type { Destination, EquivalenceClass } from '../workload';

const quoted = (text: string) => `${text.length}:${text}`;

/**
 * Equal for equal values. It is made from all their fields, so that a new one cannot be forgotten.
 * An object with a `key` of its own is known by that.
 */
export function keyOf(value: unknown, word = quoted): string {
  if (typeof value === 'string') return word(value);
  if (typeof value !== 'object' || value === null) return `${value},`;
  let key = '';
  if (value instanceof Map) {
    for (const [name, amount] of value) key += `${word(name)}${amount},`;
    return `(${key})`;
  }
  if (Array.isArray(value)) {
    for (const each of value) key += keyOf(each, word);
    return `[${key}]`;
  }
  const fields = value as Record<string, unknown>;
  if (typeof fields.key === 'string') return word(fields.key);
  for (const name in fields) {
    if (fields[name] !== undefined)
      key += word(name) + keyOf(fields[name], word);
  }
  return `{${key}}`;
}

/** It only saves work: forgetting everything, at any time, changes no decision. */
export class Interner {
  private readonly known = new Map<string, object>();
  private readonly words = new Map<string, string>();

  get size(): number {
    return this.known.size;
  }

  intern<Value extends object>(
    value: Value,
    share = (first: Value) => first,
  ): Value {
    const key = keyOf(value, this.shorten);
    let known = this.known.get(key) as Value | undefined;
    if (!known) this.known.set(key, (known = share(value)));
    return known;
  }

  /** A short key is quicker to look up, and there may be one for each workload. */
  private readonly shorten = (text: string): string => {
    let word = this.words.get(text);
    if (!word)
      this.words.set(text, (word = `#${this.words.size.toString(36)};`));
    return word;
  };

  /** Its parts are shared too, since most questions are about one of them. */
  classOf(workloads: EquivalenceClass): EquivalenceClass {
    return this.intern(workloads, ({ quota, destinations }) => ({
      ...workloads,
      quota: this.intern(quota),
      destinations: this.intern(destinations, all =>
        all.map(each => this.withSharedParts(each)),
      ),
    }));
  }

  /** Equal for classes that differ only in priority and soft limits, which order work and keep none out. */
  shapeOf(workloads: EquivalenceClass): object {
    if (workloads.quota.leaves.length === 0) return workloads;
    return this.intern({
      ...workloads,
      ...{ quota: undefined, priority: undefined, ageing: undefined },
      ofPods: undefined,
      destinations: workloads.destinations.map(each => ({
        ...{ ...each, quota: undefined, elastic: each.elastic?.length },
        charges: each.charges.filter(({ limit }) => limit.hard),
      })),
    });
  }

  private withSharedParts(destination: Destination): Destination {
    const { demand, quota, charges } = destination;
    return {
      ...destination,
      demand: this.intern(demand, () => ({
        ...demand,
        podSets: demand.podSets.map(set => ({
          ...set,
          filter: this.intern(set.filter),
        })),
      })),
      quota: this.intern(quota),
      charges: this.intern(charges),
    };
  }
}
