// A restore gives a hub's wrappers new UIDs, and a hub that was built anew has a new identity too.
// Their copies have run on meanwhile, so each wrapper takes its own over before it may start another.
import type { AppWrapper, MemberPlacement } from '../../appwrapper/api';
import type { WrapperObservation } from '../../appwrapper/lifecycle';
import { startCreating, write } from '../../appwrapper/lifecycle/transitions';
import {
  readWrapper,
  restoreSettlesAt,
  type Wrapper,
} from '../../appwrapper/model';
import { COPY_LABELS, HUBS_ANNOTATION, type MemberCluster } from '../api';
import { isCopyFrom } from './copy';
import { homeOf, isShelved } from './keeping';
import { dataOf } from './reports';

/** The identities that the hub has had towards a member. Only an admin writes a MemberCluster. */
export const hubsOf = ({ metadata }: MemberCluster): string[] =>
  metadata.annotations?.[HUBS_ANNOTATION]?.split(',') ?? [];

/** For a restored wrapper and its namesake on a member. */
export const isFormerCopyOf = (
  { uid }: Wrapper,
  hubs: string[],
  object: AppWrapper,
) =>
  object.metadata.labels?.[COPY_LABELS.original] !== uid &&
  !object.metadata.deletionTimestamp &&
  hubs.some(hub => isCopyFrom(hub, object));

/** It is restored, and has not been sent anywhere since. */
export const seeksFormerCopy = ({ object, record, createdAt }: Wrapper) =>
  restoreSettlesAt(object) > 0 &&
  record.phase === 'Queued' &&
  !record.earlierAttempts?.some(
    ({ admittedAt = '' }) => Date.parse(admittedAt) >= createdAt,
  );

/**
 * Places a wrapper where its former copy is. From then on it follows that like any other. A shelved
 * copy only says where its data is, since its work may be running on another member.
 */
export function followFormerCopy(
  seen: WrapperObservation,
  copy: AppWrapper,
  where: Pick<MemberPlacement, 'member' | 'clusterId'>,
) {
  const { wrapper } = seen;
  const { record } = wrapper;
  const id = String((record.attempts ?? 0) + 1);
  const placement = { ...where, copyUid: copy.metadata.uid, id };
  if (!isShelved(copy)) return startCreating(seen, { ...record, placement });
  const shelved = readWrapper(copy);
  const data = dataOf({ wrapper, placement }, shelved, false);
  // Its next placement needs a number that the copy has not had.
  const attempts =
    Math.max(record.attempts ?? 0, shelved.record.attempts ?? 0) || undefined;
  return write(
    seen,
    { ...record, ...(!homeOf(wrapper) && data), attempts },
    'dispatch',
  );
}

/** Makes a former copy the wrapper's own. One that it does not follow is then cleared away as a stray. */
export const labelsOfTakeover = ({ uid }: Wrapper, hubId: string) => ({
  [COPY_LABELS.hub]: hubId,
  [COPY_LABELS.original]: uid,
  [COPY_LABELS.placement]: '',
});
