import { Container } from '@backstage/ui';
import type { ReactNode } from 'react';
import styles from './layout.module.css';

/** A page's margins, with its parts one below the other. */
export function PageBody({ children }: { children: ReactNode }) {
  return (
    <Container>
      <div className={styles.stack}>{children}</div>
    </Container>
  );
}
