// The objects of one cluster that bear on what a wrapper's pods will ask for, and the wrappers as they are there.
import type { WrapperRecord } from '../../appwrapper/api';
import {
  runtimesToRecord,
  type Item,
  type ItemPodSet,
  type Wrapper,
} from '../../appwrapper/model';
import { sameJson, trimmed, type KubeObject } from '../../kube';
import { compareText } from '../../scheduler';
import { nearBoundVolumes } from './boundVolumes';
import { withLimitRanges } from './limitRanges';
import type { ObjectLookup, PodSetStep } from './podSetStep';
import { withRuntimeClass } from './runtimeClasses';

/** Those that size a pod anew from its spec go before those that add to its requests. */
const STEPS: PodSetStep[] = [
  withLimitRanges,
  withRuntimeClass,
  nearBoundVolumes,
];

/** Objects by their kind. */
export type ObjectsByKind = Record<string, readonly KubeObject[] | undefined>;

/** With an empty name, it stands for the list. */
type Address = [kind: string, namespace: string, name: string];

interface Reading {
  items: Item[];
  runtimes: WrapperRecord['runtimes'];
  /** Each lookup that was made, and its answer. */
  answers: { key: string; address: Address; value: unknown }[];
}

const NONE: readonly KubeObject[] = [];

/** Every write changes the version, and most change nothing else that is kept. */
const contentOf = (object?: KubeObject) =>
  object && {
    ...object,
    metadata: { ...object.metadata, resourceVersion: '' },
  };

function completeItem(
  item: Item,
  { namespace, items }: Wrapper,
  objects: ObjectLookup,
): Item {
  const [first, ...others] = item.inferred;
  const complete = (set: ItemPodSet) => {
    // A declaration that pairs with no template is still of the only one.
    const path = set.path ?? (others.length ? undefined : first?.path);
    if (!path) return set;
    const origin = { namespace, item, items, path, objects };
    return STEPS.reduce((sofar, step) => step(sofar, origin), set);
  };
  const completeAll = (sets: ItemPodSet[]) => {
    const completed = sets.map(complete);
    return completed.every((set, i) => set === sets[i]) ? sets : completed;
  };
  const inferred = completeAll(item.inferred);
  const podSets =
    item.podSets === item.inferred ? inferred : completeAll(item.podSets);
  return inferred === item.inferred && podSets === item.podSets
    ? item
    : { ...item, inferred, podSets };
}

export class RelatedObjects {
  /** Set by a client, which may not see every kind. For the runtimes that it has not listed, it goes by the records. */
  listed?: ObjectsByKind;
  /** By `kind/namespace`, and then by name. */
  private readonly scopes = new Map<string, Map<string, KubeObject>>();
  private readonly lists = new Map<string, readonly KubeObject[]>();
  private readonly changed = new Set<string>();
  /** By a wrapper's items, which its versions share. */
  private readonly readings = new WeakMap<Item[], Reading>();

  constructor(byKind: ObjectsByKind = {}) {
    for (const [kind, objects = []] of Object.entries(byKind))
      for (const object of objects) this.note(kind, object, true);
  }

  /** True when it differs from what was known. */
  note(kind: string, object: KubeObject, isPresent: boolean): boolean {
    const { namespace = '', name } = object.metadata;
    const scope = `${kind}/${namespace}`;
    const byName = this.scopes.get(scope) ?? new Map<string, KubeObject>();
    const current = isPresent ? object : undefined;
    if (sameJson(contentOf(byName.get(name)), contentOf(current))) return false;
    if (current) byName.set(name, current);
    else byName.delete(name);
    if (byName.size > 0) this.scopes.set(scope, byName);
    else this.scopes.delete(scope);
    this.lists.delete(scope);
    this.changed.add(`${scope}/`).add(`${scope}/${name}`);
    return true;
  }

  /** The wrapper with the pod sets that it has on this cluster. */
  complete(wrapper: Wrapper): Wrapper {
    const { items } = this.readingOf(wrapper);
    if (items === wrapper.items) return wrapper;
    const podSets = items.flatMap(item => item.podSets);
    const inferred = items.flatMap(item => item.inferred);
    return { ...wrapper, items, podSets, inferred };
  }

  /** The runtimes that its items name, as its record should have them. */
  runtimesOf(wrapper: Wrapper) {
    return this.readingOf(wrapper).runtimes;
  }

  kindsReadFor(wrapper: Wrapper): string[] {
    const { answers } = this.readingOf(wrapper);
    return [...new Set(answers.map(({ address: [kind] }) => kind))];
  }

  /** Those of these wrappers that depend on an object that has changed since the last call. */
  takeAffected(wrappers: Iterable<Wrapper>): Wrapper[] {
    const { changed, readings } = this;
    if (changed.size === 0) return [];
    const affected = [...wrappers].filter(({ items }) =>
      readings.get(items)?.answers.some(({ key }) => changed.has(key)),
    );
    changed.clear();
    return affected;
  }

  private readingOf(wrapper: Wrapper): Reading {
    const known = this.readings.get(wrapper.items);
    return known && this.holds(known) ? known : this.read(wrapper);
  }

  private holds({ answers }: Reading): boolean {
    return answers.every(
      ({ address, value }) => this.lookUp(address) === value,
    );
  }

  private lookUp([kind, namespace, name]: Address): unknown {
    const scope = `${kind}/${namespace}`;
    const byName = this.scopes.get(scope);
    if (name) return byName?.get(name);
    if (!byName) return NONE;
    const list =
      this.lists.get(scope) ??
      [...byName.values()].sort((a, b) =>
        compareText(a.metadata.name, b.metadata.name),
      );
    this.lists.set(scope, list);
    return list;
  }

  private findRuntimes(wrapper: Wrapper, objects: ObjectLookup) {
    return runtimesToRecord(wrapper, ({ item, type, name }) =>
      this.listed && !this.listed[type.kind]
        ? wrapper.record.runtimes?.find(each => each.item === item)
        : objects.get(
            type.kind,
            name,
            type.namespaced ? wrapper.namespace : '',
          ),
    );
  }

  private read(wrapper: Wrapper): Reading {
    const answers: Reading['answers'] = [];
    const ask = <T>(...address: Address) => {
      const value = this.lookUp(address);
      const [kind, namespace, name] = address;
      answers.push({ key: `${kind}/${namespace}/${name}`, address, value });
      return value as T;
    };
    const objects: ObjectLookup = {
      get: (kind, name, namespace = '') =>
        name ? ask(kind, namespace, name) : undefined,
      list: (kind, namespace = '') => ask(kind, namespace, ''),
    };
    const items = wrapper.items.map(each =>
      completeItem(each, wrapper, objects),
    );
    const isSame = items.every((item, i) => item === wrapper.items[i]);
    const reading = {
      items: isSame ? wrapper.items : items,
      runtimes: this.findRuntimes(wrapper, objects),
      answers: trimmed(answers),
    };
    this.readings.set(wrapper.items, reading);
    return reading;
  }
}
