import { Card, Text } from '@backstage/ui';
import type { ReactNode } from 'react';
import styles from './layout.module.css';

/** Takes the place of a page's content when there is none. The children say what to do next. */
export function Empty(props: { title: string; children: ReactNode }) {
  return (
    <Card>
      <div className={styles.empty}>
        <Text as="h3" variant="title-x-small" weight="bold">
          {props.title}
        </Text>
        <p className={styles.quiet}>{props.children}</p>
      </div>
    </Card>
  );
}
