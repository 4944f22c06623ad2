import { Alert } from '@backstage/ui';
import type { RolloutPage } from '@mcad/common';
import { explainRollout } from '@mcad/core';
import { Ago } from '../layout/Ago';
import { Facts } from '../layout/Facts';
import styles from '../layout/layout.module.css';
import { Owners } from '../layout/Owners';
import { Section } from '../layout/Section';
import { asSentence, count, outOf } from '../layout/wording';

/** What a roll-out does or waits for, the cause of a pause or failure, and its counts. */
export function RolloutSummary({ page }: { page: RolloutPage }) {
  const { summary, cause, verdict, counts, state, paused, frozen, createdAt } =
    page.rollout;
  // One with nothing left to do is "Up to date", though its next change would be held back.
  const isHeldBack = state === 'Up to date' && (paused || frozen);
  return (
    <Section title="Progress">
      {cause?.message !== summary && (
        <p className={styles.lead}>{asSentence(summary)}</p>
      )}
      {cause && (
        <Alert
          icon
          status={verdict === 'failed' ? 'danger' : 'warning'}
          title={asSentence(cause.message)}
          description={
            !cause.message.includes(cause.reason) && `Cause: ${cause.reason}`
          }
        />
      )}
      {isHeldBack && (
        <Alert
          icon
          status="info"
          title={`It is ${frozen ? 'frozen' : 'paused'}.`}
        />
      )}
      <Facts
        facts={{
          'Waits for':
            page.rollout.waves || page.rollout.busy
              ? explainRollout(page.rollout).waitsFor
              : undefined,
          'Latest revision': page.rollout.latestRevision,
          'Up to date': outOf(counts.upToDate, counts.desired),
          Ready: outOf(counts.ready, counts.desired),
          Unresponsive:
            counts.ignored > 0 ? count(counts.ignored, 'node') : undefined,
          Created: <Ago time={createdAt} />,
          Owner: <Owners owners={page.owners} />,
        }}
      />
    </Section>
  );
}
