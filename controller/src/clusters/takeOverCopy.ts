import {
  APP_WRAPPERS,
  followFormerCopy,
  labelsOfTakeover,
  restoreSettlesAt,
  seeksFormerCopy,
  type AppWrapper,
  type Wrapper,
} from '@mcad/core';
import type { CopyLoopParts } from './CopyLoopParts';

const AFTER_CONFLICT_MS = 500;

/** Gives a restored wrapper the copy that it had before. Resolves to when to look at that copy again. */
export async function takeOverCopy(
  parts: CopyLoopParts,
  wrapper: Wrapper,
  copy: AppWrapper,
): Promise<number | undefined> {
  const { statuses, hubId } = parts;
  const { name = '', link, standing } = parts.member() ?? {};
  const { resourceVersion } = copy.metadata;
  // Its status may yet be put back.
  const settlesAt = restoreSettlesAt(wrapper.object);
  if (settlesAt > Date.now()) return settlesAt;
  if (seeksFormerCopy(wrapper)) {
    const where = { member: name, clusterId: standing?.clusterId ?? '' };
    const step = followFormerCopy(statuses.observe(wrapper), copy, where);
    // With its new labels and no placement, it would be deleted.
    if (
      step.do === 'write' &&
      (await statuses.commit(wrapper, statuses.withCheck(wrapper, step)))
    )
      return Date.now() + AFTER_CONFLICT_MS;
  }
  const metadata = {
    resourceVersion,
    labels: labelsOfTakeover(wrapper, hubId),
  };
  link?.wrappers.noteWrite(
    await link.client.patch<AppWrapper>(APP_WRAPPERS, copy.metadata, {
      metadata,
    }),
  );
  return Date.now();
}
