import type { AppWrapper } from '../appwrapper/api';
import { matchesSelector } from '../kube';
import { CLUSTERS_ANNOTATION } from './api';

/** Why a wrapper's own choice of members leaves this one out; undefined when it does not. */
export function whyNotSelected(
  { metadata, spec }: Pick<AppWrapper, 'metadata' | 'spec'>,
  member: { name: string; labels?: Record<string, string> },
): string | undefined {
  const { clusters = [], clusterSelector } =
    spec.schedulingSpec?.clusterScheduling ?? {};
  const annotated = metadata.annotations?.[CLUSTERS_ANNOTATION]?.split(',');
  const leavesOut = (names: string[] = []) =>
    names.some(Boolean) && !names.includes(member.name);
  if (leavesOut(clusters.map(({ name }) => name))) {
    return 'It is not among clusterScheduling.clusters.';
  }
  if (leavesOut(annotated?.map(name => name.trim()))) {
    return `It is not named in ${CLUSTERS_ANNOTATION}.`;
  }
  return matchesSelector(member.labels, clusterSelector)
    ? undefined
    : 'Its labels do not match clusterScheduling.clusterSelector.';
}
