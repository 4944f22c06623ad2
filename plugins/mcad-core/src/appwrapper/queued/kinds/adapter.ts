// How the objects of one kind are held, released and steered. What they ask for, and how they end, is in `model/kinds/`.
import { isRecord, sameJson, type Manifest } from '../../../kube';
import type { LifecycleSettings } from '../../lifecycle/step';
import type { Wrapper } from '../../model';
import { valueAt, type Path } from '../../model/paths';
import type { FieldEdit } from '../edits';
import type { QueuedObject, QueuedType } from '../types';

/** An object's manifest before and after the queue has labelled and steered its pod templates. */
export interface SteeredManifest {
  written: Manifest;
  steered: Manifest;
  templatePaths: readonly Path[];
  /** With the assignment in its record. */
  wrapper: Wrapper;
  settings: LifecycleSettings;
}

export interface QueuedKind {
  type: QueuedType;
  isHeld(object: QueuedObject): boolean;
  release(object: QueuedObject): FieldEdit[];
  /** Without it, an object that has been released is stopped by deleting it. */
  hold?: FieldEdit[];
  /** Made with the release, and taken back when it has been held again. */
  steer(manifests: SteeredManifest, object: QueuedObject): FieldEdit[];
  /** Takes off what the cluster fills in. */
  asWritten?(manifest: Manifest): Manifest;
  /** True for one that takes no capacity of its own, and is never queued. */
  isExempt?(object: QueuedObject): boolean;
  /** Whether it is held, and its operator has yet to take its pods away. */
  isStopping?(object: QueuedObject): boolean;
  /** Whether its operator says that it has pods, to which an older one has not passed our labels on. */
  hidesPods?(object: QueuedObject): boolean;
  /** A merge patch of its status, where a run has left the templates frozen. */
  thaw?(object: QueuedObject): object | undefined;
  /** True where an autoscaler of its own adds pods, which are charged as they come. */
  scalesItself?(object: QueuedObject): boolean;
}

/** For a kind that is held while the field at this path is true. */
export const suspendedAt = (
  ...path: string[]
): Pick<QueuedKind, 'isHeld' | 'release' | 'hold'> => ({
  isHeld: object => valueAt(object, path) === true,
  release: () => [{ path, value: false }],
  hold: [{ path, value: true }],
});

/** The fields of a pod's spec that Kubernetes lets a queue change in a Job or a gated Pod. */
export const SCHEDULING_DIRECTIVES: Path[] = [
  ['nodeSelector'],
  ['tolerations'],
  ['affinity', 'nodeAffinity'],
];

function keysAt(manifest: Manifest, path: Path): Path[] {
  const map = valueAt(manifest, path);
  return isRecord(map) ? Object.keys(map).map(key => [...path, key]) : [];
}

/** Steers by each template's labels and annotations, and by these fields of its spec. */
export const steersTemplates =
  (fields: Path[]) =>
  ({ written, steered, templatePaths }: SteeredManifest): FieldEdit[] =>
    templatePaths
      .flatMap(template => {
        // One that only its operator would have added is written out whole.
        if (!valueAt(written, template)) return [template];
        const maps = ['labels', 'annotations'].map(map => [
          ...template,
          'metadata',
          map,
        ]);
        return [
          ...maps.flatMap(map => keysAt(steered, map)),
          ...maps
            .flatMap(map => keysAt(written, map))
            .filter(path => valueAt(steered, path) === undefined),
          ...fields.map(field => [...template, 'spec', ...field]),
        ];
      })
      .map(path => ({ path, value: valueAt(steered, path) }))
      .filter(({ path, value }) => !sameJson(valueAt(written, path), value));
