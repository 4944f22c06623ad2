export { chooseQuota, type QuotaChoice } from './chooseQuota';
export { InvalidSubmission } from './InvalidSubmission';
export {
  isWrapperManifest,
  wrapManifests,
  type SubmitOptions,
  type WrapperManifest,
} from './wrapManifests';
