import { Link } from '@backstage/ui';
import type { ReactNode } from 'react';
import styles from './layout.module.css';

/** A link within the app, in the theme's accent colour. */
export function TextLink(props: { href: string; children: ReactNode }) {
  return <Link {...props} standalone className={styles.link} />;
}
