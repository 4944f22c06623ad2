import { Describe } from './describe';
import { List } from './list';
import { Status } from './status';

/** By ID. `'canary:pause'` would live in canary/pause.ts and be typed `canary pause`. */
export const COMMANDS = {
  describe: Describe,
  list: List,
  status: Status,
};
