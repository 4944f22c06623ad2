// Which of a wrapper's attempts may have left logs, and where.
import type { Wrapper } from '../model';
import { viewAttempts } from './wrapperTerms';

/** Where the logs of an attempt are kept. */
export interface LogPlace {
  attempt: number;
  /** Of the object that owns them: the wrapper, or its copy on a member. */
  uid: string;
  member?: string;
}

/** The attempts that have ended or had a failure, latest first. The others have kept no log. */
export function logPlacesOf(wrapper: Wrapper): LogPlace[] {
  const { uid, record } = wrapper;
  const { attempts, phase, failures, ending, placement } = record;
  const earlier = viewAttempts(wrapper).map(({ number, member, copyUid }) => ({
    attempt: number,
    uid: copyUid ?? uid,
    member,
  }));
  const wentWrong = failures || (ending && ending.result !== 'Succeeded');
  const present =
    attempts && phase !== 'Queued' && wentWrong
      ? [
          {
            attempt: attempts,
            uid: placement?.copyUid ?? uid,
            member: placement?.member,
          },
        ]
      : [];
  return [...earlier, ...present].reverse();
}
