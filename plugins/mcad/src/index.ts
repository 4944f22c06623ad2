export { mcadApiRef, McadClient, type McadApi } from './api/McadClient';
export { McadError } from './api/McadError';
export { isMcadAvailable } from './entity/isMcadAvailable';
export {
  EntityMcadCard,
  EntityMcadContent,
  McadPage,
  mcadPlugin,
} from './legacyPlugin';
export { McadIcon } from './navigation/McadIcon';
export { default } from './plugin';
