import type { WrapperView } from '@mcad/core';
import { Facts } from '../layout/Facts';
import styles from '../layout/layout.module.css';
import { Section } from '../layout/Section';
import { count, listAmounts, titleOfResource } from '../layout/wording';

/** The total that a wrapper needs at once. */
export function Demand({ wrapper }: { wrapper: WrapperView }) {
  const amounts = listAmounts(wrapper.demand);
  const facts = amounts.map(({ label, amount }) => [
    titleOfResource(label),
    <span key={label} className={styles.figure}>
      {amount}
    </span>,
  ]);
  return (
    <Section title="Demand" note={count(wrapper.pods.expected, 'pod')}>
      {amounts.length > 0 ? (
        <Facts facts={Object.fromEntries(facts)} />
      ) : (
        <p className={styles.quiet}>It requests no resources.</p>
      )}
    </Section>
  );
}
