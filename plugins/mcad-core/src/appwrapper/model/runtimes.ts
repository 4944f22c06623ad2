// Items whose pods another object describes. The record keeps a copy of it, so that the wrapper alone tells its demand.
import { slimMetadata, type KubeObject, type Manifest } from '../../kube';
import type {
  AppWrapper,
  GenericItem,
  WrapperComponent,
  WrapperRecord,
} from '../api';
import { adapterFor } from './kinds';
import type { Wrapper } from './types';

interface TrainingRuntime extends KubeObject {
  spec?: Record<string, unknown>;
}

/** They may hold what a reader of the job must not see, and they take nothing of a node. */
const LEFT_OUT = new Set(['env', 'envFrom', 'command', 'args']);

const slimSpecOf = ({
  spec = {},
}: Pick<TrainingRuntime, 'spec'>): Record<string, unknown> =>
  JSON.parse(
    JSON.stringify(spec, (key, value) =>
      LEFT_OUT.has(key) && Array.isArray(value) ? undefined : value,
    ),
  );

/** A runtime with only what is recorded of it. */
export const slimRuntime = (runtime: TrainingRuntime): TrainingRuntime => ({
  metadata: slimMetadata(runtime.metadata),
  spec: slimSpecOf(runtime),
});

export const recordedRuntimes = ({ status }: AppWrapper) =>
  status?.mcad?.runtimes;

/** An entry of a wrapper, with the pod templates of the runtime that is recorded for it. */
export function withRuntime<Entry extends GenericItem | WrapperComponent>(
  entry: Entry,
  index: number,
  object: AppWrapper,
): Entry {
  const field = 'template' in entry ? 'template' : 'generictemplate';
  const written = (entry as Record<string, Manifest | undefined>)[field];
  const runtime = written && adapterFor(written).runtime;
  if (!runtime) return entry;
  const recorded = recordedRuntimes(object)?.find(({ item }) => item === index);
  return { ...entry, [field]: runtime.withPods(written, recorded?.spec) };
}

/** The runtimes that a wrapper's items name. */
export const runtimeRefsOf = ({ items }: Wrapper) =>
  items.flatMap(({ adapter, manifest }, item) =>
    adapter.runtime ? { item, ...adapter.runtime.refOf(manifest) } : [],
  );

/** What the record should have, by what `find` finds. */
export function runtimesToRecord(
  wrapper: Wrapper,
  find: (ref: ReturnType<typeof runtimeRefsOf>[number]) => object | undefined,
): WrapperRecord['runtimes'] {
  const found = runtimeRefsOf(wrapper).flatMap(ref => {
    const runtime = find(ref);
    return runtime ? { item: ref.item, spec: slimSpecOf(runtime) } : [];
  });
  return found.length ? found : undefined;
}
