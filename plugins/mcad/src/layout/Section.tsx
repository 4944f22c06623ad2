import { Card, Text } from '@backstage/ui';
import { useId, type ReactNode } from 'react';
import styles from './layout.module.css';

/** A card with a heading, which a screen reader can jump to. */
export function Section(props: {
  title: string;
  /** Shown beside the title. */
  note?: ReactNode;
  /** Shown at the far end of the title's line. */
  controls?: ReactNode;
  children: ReactNode;
}) {
  const id = useId();
  return (
    <Card style={{ overflow: 'visible' }}>
      <section aria-labelledby={id} className={styles.section}>
        <div className={styles.spread}>
          <div className={styles.row}>
            <Text
              id={id}
              as="h3"
              variant="title-x-small"
              weight="bold"
              className={styles.prose}
            >
              {props.title}
            </Text>
            {props.note && <span className={styles.quiet}>{props.note}</span>}
          </div>
          {props.controls}
        </div>
        {props.children}
      </section>
    </Card>
  );
}
