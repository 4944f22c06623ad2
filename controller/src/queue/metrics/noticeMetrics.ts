// Counts what wrappers' statuses record of notices, so that each counts once it is stored.
import { NOTICE_OUTCOMES, pendingNotice, type AppWrapper } from '@mcad/core';
import { Counter, type Registry } from 'prom-client';

/** Returns what to tell of each change of a wrapper. */
export function addNoticeCounter(registry: Registry) {
  const notices = new Counter({
    name: 'mcad_checkpoint_notices_total',
    help: 'Notices to write a checkpoint that were Given, and that ended as Answered, Expired, Withdrawn or JobEnded',
    labelNames: ['outcome'],
    registers: [registry],
  });
  for (const outcome of ['Given', ...NOTICE_OUTCOMES, 'JobEnded'])
    notices.inc({ outcome }, 0);
  return (previous?: AppWrapper, current?: AppWrapper): void => {
    const record = current?.status?.mcad;
    const [was, is] = [previous?.status?.mcad, record].map(pendingNotice);
    if (!previous || was?.until === is?.until) return;
    if (was) notices.inc({ outcome: record?.notice?.outcome ?? 'JobEnded' });
    if (is) notices.inc({ outcome: 'Given' });
  };
}
