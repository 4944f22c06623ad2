// What scripts/generate-cli.mjs builds on. None of it is in the plugin's bundle.
export { buildCatalogue } from '../help/buildCatalogue';
export { breakingChanges, takeSnapshot } from './snapshot';
export { unlistedValues } from './unlistedValues';
