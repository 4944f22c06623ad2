import { viewMembers } from '@mcad/core';
import type { KubeClient } from '@mcad/kube';
import { readMemberClusters } from '../clusters/readMembers';
import { readSummary, summaryIn } from '../queue/controllerState';
import { ok, type CheckResult } from './Check';

/** How a hub's members stand. Undefined for a cluster that is no hub, and is not meant as one. */
export async function checkMembers(
  client: KubeClient,
): Promise<CheckResult | undefined> {
  const [summary, objects] = await Promise.all([
    readSummary(client),
    readMemberClusters(client),
  ]);
  const published = summaryIn(summary)?.members;
  const members = viewMembers(objects ?? published ?? []);
  if (!published) {
    if (!members.length || !summaryIn(summary)) return undefined;
    return {
      status: 'warning',
      message:
        'There are MemberClusters, but the controller is no hub, so they get no work.',
      fix: 'An admin can set queue.dispatcher.enabled in the chart, or pass --dispatcher.',
    };
  }
  if (!members.length) {
    return {
      status: 'failed',
      message: 'This hub has no members, so nothing can start.',
      fix: 'An admin can add one with: kubectl mcad clusters add NAME --namespaces A,B',
    };
  }
  const idle = members.filter(({ stage }) => stage !== 'Ready');
  const taking = `This is a hub. Members that take work: ${members.length - idle.length} of ${members.length}.`;
  if (!idle.length) return ok(taking);
  return {
    status: idle.length < members.length ? 'warning' : 'failed',
    message: [taking, ...idle.map(m => `${m.name}: ${m.message}`)].join(' '),
    fix: 'What an admin can do: kubectl mcad clusters --help',
  };
}
