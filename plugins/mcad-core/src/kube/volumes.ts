import type { KubeObject } from './objects';

/** The fields of a PersistentVolumeClaim that mcad reads. */
export interface VolumeClaim extends KubeObject {
  spec?: {
    accessModes?: string[];
    resources?: { requests?: { storage?: string | number } };
    storageClassName?: string;
    volumeMode?: string;
    volumeName?: string;
  };
}
