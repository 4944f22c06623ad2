export type { BuiltInKinds } from './builtInKinds';
export type { Finding, LintOptions, LintRule } from './finding';
export { lintManifests } from './lintManifests';
export type { ManifestReport } from './lintManifests';
