import { Alert } from '@backstage/ui';
import type { PortalNotice } from '@mcad/common';
import { asSentence } from './wording';

/** What the backend says a reader must know so as not to be misled, each thing once. */
export function Notices({ notices }: { notices: readonly PortalNotice[] }) {
  const sentences = notices.map(({ cluster, message }) =>
    cluster && !message.includes(cluster)
      ? `${cluster}: ${asSentence(message)}`
      : asSentence(message),
  );
  return (
    <>
      {[...new Set(sentences)].map(text => (
        <Alert key={text} role="status" status="warning" icon title={text} />
      ))}
    </>
  );
}
