import type { WrapperCache } from '../queue/caches/WrapperCache';
import type { WrapperLoop } from '../queue/wrappers/WrapperLoop';
import type { Member } from './Member';

export interface CopyLoopParts {
  hubId: string;
  wrappers: WrapperCache;
  statuses: Pick<
    WrapperLoop,
    'observe' | 'commit' | 'setFinalizers' | 'rest' | 'withCheck'
  >;
  /** Undefined while no MemberCluster has the loop's name. */
  member(): Member | undefined;
  /** `hasCopies` may have changed, though nothing has on the member. */
  onRefusal(): void;
}
