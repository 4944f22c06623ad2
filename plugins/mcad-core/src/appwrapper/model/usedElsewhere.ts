import {
  PROVEN_ANNOTATION,
  USED_ANNOTATION,
  type AppWrapper,
  type WrapperRecord,
} from '../api';

const USED =
  /^attempts=(\d{1,9}),retries=(\d{1,9}),seconds=(\d{1,9}(?:\.\d+)?)$/;

/** Where a hub's copy starts counting. Whoever forges it can only use up their own retries and time. */
export function usedElsewhere({
  metadata,
}: AppWrapper): Partial<WrapperRecord> {
  const found = USED.exec(metadata.annotations?.[USED_ANNOTATION] ?? '');
  if (!found) return {};
  const [attempts, retries, ranSeconds] = found
    .slice(1)
    .map(each => Number(each) || undefined);
  const provenItems = metadata.annotations?.[PROVEN_ANNOTATION]?.slice(
    0,
    20,
  ).toWellFormed();
  return { attempts, retries, ranSeconds, provenItems };
}

/** Whether a copy has been admitted since its hub last sent it. A copy that holds data is sent many times. */
export const hasBegunSinceSent = (object: AppWrapper) =>
  (object.status?.mcad?.attempts ?? 0) > (usedElsewhere(object).attempts ?? 0);

/** What a hub has counted, where that is newer than its copy's own record. */
export const usedSince = (object: AppWrapper) =>
  hasBegunSinceSent(object) ? {} : usedElsewhere(object);
