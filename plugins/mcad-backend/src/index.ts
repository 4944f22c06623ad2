export {
  createMcadConditionalDecision,
  mcadConditions,
  mcadResourceRef,
} from './access/rules';
export type { Scope } from './access/rules';
export { mcadPlugin as default } from './plugin';
