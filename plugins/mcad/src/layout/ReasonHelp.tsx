import type { guideToWrapper } from '@mcad/core';
import styles from './layout.module.css';
import { TextLink } from './TextLink';

/** What a reason means and what to do about it, and where the docs say so. */
export function ReasonHelp({
  entry,
}: {
  entry?: ReturnType<typeof guideToWrapper>;
}) {
  if (!entry) return null;
  const { reason, text, path, url } = entry;
  return (
    <p className={styles.small}>
      <strong>{`About ${reason}: `}</strong>
      {text
        .split('`')
        .map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}{' '}
      {url ? <TextLink href={url}>See the docs.</TextLink> : `See ${path}.`}
    </p>
  );
}
