import { Alert } from '@backstage/ui';
import type { PortalNotice } from '@mcad/common';
import { asSentence } from './wording';

/** What the backend says a reader must know so as not to be misled, each thing once. */
export function Notices({ notices }: { notices: readonly PortalNotice[] }) {
  const reasons = new Map(
    notices.map(({ cluster, message, reason }) => [
      cluster && !message.includes(cluster)
        ? `${cluster}: ${asSentence(message)}`
        : asSentence(message),
      reason,
    ]),
  );
  return (
    <>
      {[...reasons].map(([text, reason]) => (
        <Alert
          key={text}
          role="status"
          status={reason === 'NoGrant' ? 'info' : 'warning'}
          icon
          title={text}
        />
      ))}
    </>
  );
}
