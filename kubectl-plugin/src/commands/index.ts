import { CanaryAdopt } from './canary/adopt';
import { CanaryDiff } from './canary/diff';
import { CanaryFail } from './canary/fail';
import { CanaryFreeze } from './canary/freeze';
import { CanaryHistory } from './canary/history';
import { CanaryList } from './canary/list';
import { CanaryPause } from './canary/pause';
import { CanaryPods } from './canary/pods';
import { CanaryPromote } from './canary/promote';
import { CanaryResume } from './canary/resume';
import { CanaryRetry } from './canary/retry';
import { CanaryStatus } from './canary/status';
import { CanaryUndo } from './canary/undo';
import { CanaryUnfreeze } from './canary/unfreeze';
import { Describe } from './describe';
import { Lint } from './lint';
import { List } from './list';
import { Status } from './status';

/** By ID. `'canary:pause'` lives in canary/pause.ts and is typed `canary pause`. */
export const COMMANDS = {
  'canary:adopt': CanaryAdopt,
  'canary:diff': CanaryDiff,
  'canary:fail': CanaryFail,
  'canary:freeze': CanaryFreeze,
  'canary:history': CanaryHistory,
  'canary:list': CanaryList,
  'canary:pause': CanaryPause,
  'canary:pods': CanaryPods,
  'canary:promote': CanaryPromote,
  'canary:resume': CanaryResume,
  'canary:retry': CanaryRetry,
  'canary:status': CanaryStatus,
  'canary:undo': CanaryUndo,
  'canary:unfreeze': CanaryUnfreeze,
  describe: Describe,
  lint: Lint,
  list: List,
  status: Status,
};
