import type { Wrapper, WriteStatus } from '@mcad/core';
import type { Runtime } from '../../runtime/Component';
import { wrapperKey } from '../wrapperKey';

/** Only a change of phase is worth a line by default. */
export function logWrite(
  log: Runtime['log'],
  { object, record }: Wrapper,
  { status }: WriteStatus,
): void {
  const { phase, waiting, ending, placement } = status.mcad ?? {};
  const fields = {
    wrapper: wrapperKey(object),
    phase,
    member: placement?.member,
    reason: waiting?.reason ?? ending?.reason,
    detail: status.message,
  };
  if (phase === record.phase) log.debug(fields, 'wrote a status');
  else log.info(fields, 'changed phase');
}
