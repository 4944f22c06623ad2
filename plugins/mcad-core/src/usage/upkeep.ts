// What is to become of a stored record.
import { DAY, sameJson, type KubeObject } from '../kube';
import { USAGE_KEPT_DAYS, type UsageRecord } from './api';
import { startOfDay, startOfRecent } from './days';
import { untilOf } from './readUsage';

/** Time alone is no news, so an idle cluster has none. */
export const isNewerThan = (record: UsageRecord, stored: UsageRecord) =>
  !(untilOf(stored) > untilOf(record)) &&
  !sameJson({ ...record.spec, until: '' }, { ...stored.spec, until: '' });

export const isOldUsage = ({ metadata }: KubeObject, now: number) =>
  Date.parse(metadata.name) < startOfRecent(now);

export const isExpiredUsage = ({ metadata }: KubeObject, now: number) =>
  Date.parse(metadata.name) < startOfDay(now) - USAGE_KEPT_DAYS * DAY;
