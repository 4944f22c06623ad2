// Why a member is not even asked for room.
import type { MemberWait, Refusal } from '../../appwrapper/api';
import type { Wrapper } from '../../appwrapper/model';
import type { MemberCluster, MemberState } from '../api';
import { whyNotSelected } from '../choice';
import { homeOf } from '../copies/keeping';
import type { Site } from './Site';

export type Bar = Omit<MemberWait, 'name'> & { until?: number };

const FIRST_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = 5 * 60_000;

const NOT_READY: Record<MemberState, string> = {
  Ready: 'The hub is connecting to it.',
  Connecting: 'The hub is connecting to it.',
  Unreachable: 'It cannot be reached.',
  NoController: 'Its controller is not running.',
  Invalid: 'The hub cannot use it as it is set up.',
};

/** One that is being removed takes no new work either. */
export const isCordoned = ({ spec, metadata }: MemberCluster): boolean =>
  !!spec.cordoned || !!metadata.deletionTimestamp;

function byChoice({ name, facts }: Site, wrapper: Wrapper): Bar | undefined {
  const { metadata, spec } = facts.object;
  const message = whyNotSelected(wrapper.object, { ...metadata, name });
  if (message) return { reason: 'NotSelected', message };
  return spec.namespaces && !spec.namespaces.includes(wrapper.namespace)
    ? {
        reason: 'NamespaceNotAllowed',
        message: 'It takes no work from this namespace.',
      }
    : undefined;
}

function byData({ facts }: Site, wrapper: Wrapper): Bar | undefined {
  const home = homeOf(wrapper);
  return home && home.clusterId !== facts.clusterId
    ? {
        reason: 'DataElsewhere',
        message: `The job's data is on ${home.member}.`,
      }
    : undefined;
}

function byState({ facts }: Site): Bar | undefined {
  if (isCordoned(facts.object)) {
    const how = facts.object.spec.cordoned ? 'cordoned' : 'being removed';
    return { reason: 'Cordoned', message: `It is ${how}.` };
  }
  return facts.state === 'Ready' && facts.inSight
    ? undefined
    : { reason: 'NotReady', message: NOT_READY[facts.state] };
}

function byContents(site: Site, wrapper: Wrapper): Bar | undefined {
  if (!site.facts.hasNamespace(wrapper.namespace)) {
    return { reason: 'NamespaceMissing', message: 'It lacks this namespace.' };
  }
  const item = wrapper.items.find(each => !site.facts.serves(each.manifest));
  if (item) {
    const { kind, apiVersion } = item.manifest;
    const message = `It does not serve ${kind} in ${apiVersion}.`;
    return { reason: 'KindMissing', message };
  }
  return site.isNameTaken(wrapper)
    ? { reason: 'NameTaken', message: 'It has a wrapper of this name.' }
    : undefined;
}

/** The cause may lie in something that the hub does not watch, so the member is tried again. */
function byRefusal(refusal: Refusal | undefined, now: number): Bar | undefined {
  if (!refusal) return undefined;
  const { time, count, message } = refusal;
  const pause = Math.min(FIRST_PAUSE_MS * 2 ** (count - 1), LONGEST_PAUSE_MS);
  const until = Date.parse(time) + pause;
  return now < until ? { reason: 'TurnedDown', message, until } : undefined;
}

export function barOf(site: Site, wrapper: Wrapper, now: number) {
  const refusal = wrapper.record.refusals?.find(r => r.member === site.name);
  return (
    byChoice(site, wrapper) ??
    byData(site, wrapper) ??
    byState(site) ??
    byContents(site, wrapper) ??
    byRefusal(refusal, now)
  );
}
