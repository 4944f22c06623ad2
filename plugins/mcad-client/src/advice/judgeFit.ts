import {
  APP_WRAPPER_CRD,
  asRecorded,
  candidateOf,
  firstTaskOf,
  fitOnCluster,
  fitOnMembers,
  fitOnSummary,
  InvalidSubmission,
  readWrapper,
  shownName,
  viewReservations,
  viewWrapper,
  type AppWrapper,
  type Fit,
  type Reservations,
  type WrapperManifest,
} from '@mcad/core';
import { Discovery, type KubeClient } from '@mcad/kube';
import { ActionRefused } from '../actions/ActionRefused';
import type { Submission } from '../actions/prepareSubmission';
import { submitWrappers } from '../actions/submitWrappers';
import { isHub, readMemberClusters } from '../clusters/readMembers';
import { readLease, requireSummary } from '../queue/controllerState';
import { findWrapper, type WrapperRef } from '../queue/findWrapper';
import { leaseNotices, type Notice } from '../queue/notices';
import { readDevices } from './readDevices';
import { readRelated } from './related';
import {
  readCluster,
  readNamespaces,
  readResourceQuotas,
  readSubtrees,
  readVisibleWrappers,
} from './sights';

/** What would become of some wrappers, if they were submitted now. */
export interface FitReport extends Reservations {
  notices: Notice[];
  /** `cluster` is the controller's own cycle over nodes, pods and wrappers; `summary`, an estimate from QueueStatus. */
  basis: 'cluster' | 'summary';
  /** In the order of the input. */
  items: Fit[];
}

/** One wrapper of the input, and what is wrong with it or with submitting it. */
interface Checked {
  candidate: AppWrapper;
  invalid?: string;
  refusal?: string;
}

/** The server would say the same, but not to a caller who may not submit. */
function schemaFault({ spec }: WrapperManifest): string | undefined {
  const [issue] =
    APP_WRAPPER_CRD.schema.safeParse({ spec }).error?.issues ?? [];
  return issue && `${issue.path.join('.')}: ${issue.message}`;
}

async function kindFault(
  client: KubeClient,
  discovery: Discovery,
  candidate: AppWrapper,
) {
  for (const { manifest } of readWrapper(candidate).items) {
    const { apiVersion, kind } = manifest;
    const type = await discovery.resolve(apiVersion, kind);
    if (!type && (await isHub(client))) continue;
    if (!type) return `the cluster does not serve ${kind} in ${apiVersion}`;
    if (!type.namespaced)
      return `${kind} is cluster-scoped, and items stay in the wrapper's namespace`;
  }
  return undefined;
}

async function check(
  client: KubeClient,
  submission: Submission,
  now: number,
): Promise<Checked[]> {
  const discovery = new Discovery(client);
  const answers = submitWrappers(client, submission, { dryRun: true });
  const checked: Checked[] = [];
  for (const [index, manifest] of submission.wrappers.entries()) {
    const { value: answer } = await answers.next();
    const candidate = candidateOf(firstTaskOf(manifest), index, now);
    if (answer instanceof InvalidSubmission) {
      checked.push({ candidate, invalid: answer.message });
      continue;
    }
    const refusal = answer instanceof Error ? answer.message : undefined;
    const invalid =
      (refusal && schemaFault(manifest)) ||
      (await kindFault(client, discovery, candidate));
    checked.push({ candidate, invalid, refusal });
  }
  return checked;
}

function invalidFit({ metadata }: AppWrapper, fault: string): Fit {
  return {
    namespace: metadata.namespace ?? '',
    name: metadata.name,
    verdict: 'invalid',
    words: 'is invalid',
    reason: 'Invalid',
    message: fault.charAt(0).toUpperCase() + fault.slice(1),
    demand: {},
    caveats: [],
  };
}

/** Capacity is free, but there is nobody to hand it out. */
function withoutController(fit: Fit): Fit {
  if (fit.verdict !== 'start' && fit.verdict !== 'preempt') return fit;
  return {
    ...fit,
    verdict: 'wait',
    words: 'would wait',
    reason: 'NoLeader',
    message: `It ${fit.words} if the controller were running.`,
  };
}

async function judge(client: KubeClient, written: AppWrapper[], now: number) {
  const namespaces = [...new Set(written.map(c => c.metadata.namespace ?? ''))];
  const [summary, { wrappers: visible, areAll }, resourceQuotas, related] =
    await Promise.all([
      requireSummary(client),
      readVisibleWrappers(client, namespaces),
      readResourceQuotas(client, namespaces),
      readRelated(client, namespaces, written),
    ]);
  const candidates = written.map(each => asRecorded(each, related, summary));
  const devices = await readDevices(client, summary, namespaces);
  // One that is stored must not stand in its own way.
  const judged = new Set(written.map(({ metadata }) => metadata.uid));
  const wrappers = visible.filter(({ metadata }) => !judged.has(metadata.uid));
  const sight = {
    summary,
    wrappers,
    resourceQuotas,
    related: { ...related, ...devices.objects },
  };
  const reserved = viewReservations(summary, visible);
  if (summary.members) {
    const memberClusters = await readMemberClusters(client);
    const fits = fitOnMembers(candidates, { ...sight, memberClusters }, now);
    return { basis: 'summary', ...reserved, fits } as const;
  }
  const cluster =
    areAll && devices.areAll ? await readCluster(client) : undefined;
  if (!cluster) {
    return {
      basis: 'summary',
      ...reserved,
      fits: fitOnSummary(candidates, sight, now),
    } as const;
  }
  const [subtrees, listed] = await Promise.all([
    summary.quotas ? readSubtrees(client) : [],
    readNamespaces(client),
  ]);
  const all = { ...sight, ...cluster, subtrees, namespaces: listed };
  return {
    basis: 'cluster',
    ...reserved,
    fits: fitOnCluster(candidates, all, now),
  } as const;
}

/**
 * Whether wrappers would start now, wait, or never fit. Each needs a namespace. The server
 * checks them in a dry run, and stores nothing.
 *
 * @throws QueueError when there is no QueueStatus.
 */
export async function judgeFit(
  client: KubeClient,
  submission: Submission,
): Promise<FitReport> {
  const [checked, lease] = await Promise.all([
    check(client, submission, Date.now()),
    readLease(client),
  ]);
  const valid = checked.filter(({ invalid }) => !invalid);
  const candidates = valid.map(({ candidate }) => candidate);
  const { fits, ...outline } = await judge(client, candidates, Date.now());
  const refusals = valid.flatMap(({ refusal }): Notice[] =>
    refusal
      ? [
          {
            reason: 'NotSubmittable',
            message: `Submitting it would be refused: ${refusal}`,
          },
        ]
      : [],
  );
  const outage = leaseNotices(lease, Date.now());
  const judged = outage.length ? fits.map(withoutController) : fits;
  return {
    notices: [...outage, ...refusals],
    ...outline,
    items: checked.flatMap(({ candidate, invalid }) =>
      invalid ? invalidFit(candidate, invalid) : judged.splice(0, 1),
    ),
  };
}

/**
 * The same for one that is stored and waits, as if it were not on hold.
 *
 * @throws ActionRefused when it does not wait, and QueueError as `findWrapper` does.
 */
export async function judgeStoredFit(
  client: KubeClient,
  ref: WrapperRef,
): Promise<FitReport> {
  const [object, lease] = await Promise.all([
    findWrapper(client, ref),
    readLease(client),
  ]);
  const view = viewWrapper(object);
  if (view.stage !== 'Waiting' && view.stage !== 'On hold') {
    throw new ActionRefused(
      'NotApplicable',
      `${shownName(view)} does not wait: its stage is ${view.stage}`,
    );
  }
  const released = { ...object, spec: { ...object.spec, suspend: undefined } };
  const { fits, ...outline } = await judge(client, [released], Date.now());
  const notices = leaseNotices(lease, Date.now());
  return {
    notices,
    ...outline,
    items: notices.length ? fits.map(withoutController) : fits,
  };
}
