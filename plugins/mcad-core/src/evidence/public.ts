// What other packages use. The rest of `index.ts` is for the core itself.
export {
  KEPT_LOG_CRD,
  KEPT_LOG_LABELS,
  KEPT_BYTES,
  KEPT_LINES,
  KEPT_MESSAGE_BYTES,
  KEPT_LOGS,
  type ContainerEnd,
  type KeptLog,
  type KeptLogSpec,
} from './api';
export {
  compareEnds,
  failedRuns,
  locateRun,
  otherRuns,
  type ContainerRun,
} from './containerRuns';
export {
  heldLogOf,
  keptLogManifest,
  lastBytes,
  planKeeping,
  surplusLogs,
  type HeldLog,
  type LogOwner,
} from './planKeeping';
export * from './words';
