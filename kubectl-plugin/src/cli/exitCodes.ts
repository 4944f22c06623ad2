const ERROR = 1;
const USAGE = 2;
/** For the thing that was asked about, where `ERROR` is for the command itself. */
const FAILED = 3;
const NOT_YET = 4;

/** Every way to end with a code other than 0. The snapshot records it, since scripts rely on it. */
export const EXIT_CODES = {
  any: { error: ERROR, usage: USAGE, invalidInput: FAILED },
  adopt: { itemFailed: ERROR },
  canaryStatus: { failed: FAILED, timedOut: NOT_YET },
  clustersAdd: { timedOut: NOT_YET },
  clustersRemove: { timedOut: NOT_YET },
  doctor: { unreachable: ERROR, unhealthy: FAILED },
  fit: { invalid: FAILED, never: FAILED, refused: ERROR, wait: NOT_YET },
  lint: { invalid: FAILED },
  logs: { unread: ERROR },
  steering: { refused: ERROR },
  wait: { noMatch: ERROR, missed: FAILED, timedOut: NOT_YET },
};
