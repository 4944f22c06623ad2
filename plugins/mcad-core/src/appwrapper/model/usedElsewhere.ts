import { USED_ANNOTATION, type AppWrapper, type WrapperRecord } from '../api';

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
  return { attempts, retries, ranSeconds };
}
