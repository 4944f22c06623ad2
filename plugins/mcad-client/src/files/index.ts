export { MANIFEST_LIMITS } from './limits';
export { ManifestError } from './ManifestError';
export type { FileFault } from './ManifestError';
export { readManifests } from './readManifests';
export type { ReadManifestsOptions } from './readManifests';
export type { FileManifest, SourcedManifest } from './SourcedManifest';
export type { ByteStream } from './sources';
