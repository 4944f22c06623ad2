import {
  APP_WRAPPERS,
  hasPodEnded,
  isCopyOf,
  keyOf,
  WRAPPER_UID_LABEL,
  type AppWrapper,
  type CopyObservation,
  type nextCopyStep,
  type Pod,
  type Wrapper,
} from '@mcad/core';
import { isApiError, PODS, type ApiError } from '@mcad/kube';
import type { MemberLink } from './MemberLink';

export type MemberStep = Exclude<
  ReturnType<typeof nextCopyStep>,
  { do: 'write' | 'rest' | 'setFinalizers' }
>;

/** A member that answers, and yet fails this many creates in a row, has turned the copy down. */
const MOST_FAILED_CREATES = 5;

export interface CopyServices {
  link: MemberLink;
  hubId: string;
  /** How a watch last saw a copy that has been deleted, by its UID. */
  lastSeen(uid: string): AppWrapper | undefined;
}

/** Replaces these parts of that very version. */
function patchCopy(
  { client }: MemberLink,
  copy: AppWrapper,
  parts: Record<string, unknown>,
) {
  const { resourceVersion } = copy.metadata;
  const operations = [
    {
      op: 'replace',
      path: '/metadata/resourceVersion',
      value: resourceVersion,
    },
    ...Object.entries(parts).map(([path, value]) => ({
      op: 'add',
      path,
      value,
    })),
  ];
  return client.patch<AppWrapper>(APP_WRAPPERS, copy.metadata, operations, {
    strategy: 'json',
  });
}

/** Undefined for a step that writes no copy. */
export async function writeCopy(link: MemberLink, step: MemberStep) {
  if (step.do === 'changeCopy') {
    const { annotations, spec } = step.change;
    const fields = Object.entries(spec).map(([k, v]) => [`/spec/${k}`, v]);
    return patchCopy(link, step.copy, {
      '/metadata/annotations': annotations,
      ...Object.fromEntries(fields),
    });
  }
  if (!('manifest' in step)) return undefined;
  const { metadata, spec } = step.manifest;
  if (step.do === 'renewCopy') {
    return patchCopy(link, step.copy, {
      '/metadata/labels': metadata?.labels,
      '/metadata/annotations': metadata?.annotations,
      '/spec': spec,
    });
  }
  // A member of an older release would silently drop what it does not know.
  return link.client.create<AppWrapper>(
    APP_WRAPPERS,
    metadata?.namespace,
    step.manifest,
    {
      fieldValidation: 'Strict',
    },
  );
}

/** Deletes a copy after its items, so that their names are free once it is gone. */
export function deleteCopy(
  { client }: MemberLink,
  { metadata, status }: AppWrapper,
  resourceVersion?: string,
) {
  const hasNoItems = resourceVersion && !status?.mcad?.items;
  return client.delete(APP_WRAPPERS, metadata, {
    uid: metadata.uid,
    resourceVersion,
    propagation: hasNoItems ? 'Background' : 'Foreground',
  });
}

/** The requests of one turn at one copy, and what their answers have shown. */
export class CopyRequests {
  hasPodsLeft?: boolean;
  private answer: CopyObservation['copy'] = { is: 'unknown' };

  constructor(
    private readonly services: CopyServices,
    private readonly failures: number,
  ) {}

  /** The cache may say that a copy is there. Only the member may say that it is not. */
  sighting(wrapper: Wrapper): CopyObservation['copy'] {
    const { link, hubId } = this.services;
    const cached = link.wrappers.get(keyOf(wrapper.object));
    const isCached =
      this.answer.is !== 'refused' &&
      cached &&
      isCopyOf(wrapper, hubId, cached);
    return isCached ? { is: 'present', object: cached } : this.answer;
  }

  async perform(wrapper: Wrapper, step: MemberStep): Promise<void> {
    try {
      await this.request(wrapper, step);
    } catch (error) {
      if (!isApiError(error)) throw error;
      await this.afterFailure(wrapper, step, error);
    }
  }

  private async afterFailure(
    wrapper: Wrapper,
    step: MemberStep,
    error: ApiError,
  ) {
    const isCreate = step.do === 'createCopy';
    if (error.passing && !(isCreate && this.failures >= MOST_FAILED_CREATES))
      throw error;
    const isOutdated =
      ['AlreadyExists', 'Conflict'].includes(error.kind) ||
      (error.kind === 'NotFound' && !isCreate);
    if (!isOutdated) {
      const isRelease = 'change' in step && step.change.spec.suspend === false;
      this.answer = { is: 'refused', message: error.message, isRelease };
    } else if (!(await this.findsNews(wrapper, step))) {
      throw error;
    }
  }

  /** False when the same request would only be sent again. */
  private async findsNews(wrapper: Wrapper, step: MemberStep) {
    const found = await this.lookUp(wrapper);
    return 'copy' in step
      ? found?.metadata.resourceVersion !== step.copy.metadata.resourceVersion
      : found !== undefined;
  }

  private async request(wrapper: Wrapper, step: MemberStep): Promise<void> {
    const { link } = this.services;
    const { namespace, object, record } = wrapper;
    if (step.do === 'lookUpPods') {
      const labelSelector = `${WRAPPER_UID_LABEL}=${record.placement?.copyUid}`;
      const pods = await link.client.list<Pod>(PODS, {
        namespace,
        labelSelector,
      });
      this.hasPodsLeft = !pods.items.every(hasPodEnded);
      return;
    }
    if (step.do === 'deleteCopy') {
      const version = step.copy.metadata.resourceVersion;
      const isWanted = !object.metadata.deletionTimestamp;
      await deleteCopy(link, step.copy, isWanted ? version : undefined);
    }
    const written = await writeCopy(link, step);
    if (written) this.note(wrapper, written);
    else await this.lookUp(wrapper);
  }

  private async lookUp(wrapper: Wrapper): Promise<AppWrapper | undefined> {
    const { client, wrappers } = this.services.link;
    const { object } = wrapper;
    const cached = wrappers.get(keyOf(object));
    const found = await client.find<AppWrapper>(APP_WRAPPERS, object.metadata);
    if (cached && cached.metadata.uid !== found?.metadata.uid) {
      wrappers.noteDelete(cached);
    }
    this.note(wrapper, found);
    return found;
  }

  private note(wrapper: Wrapper, found: AppWrapper | undefined): void {
    const { link, hubId, lastSeen } = this.services;
    if (found) link.wrappers.noteWrite(found);
    const last = lastSeen(wrapper.record.placement?.copyUid ?? '');
    this.answer =
      found && isCopyOf(wrapper, hubId, found)
        ? { is: 'present', object: found }
        : { is: 'absent', last, namesake: found };
  }
}
