import { Text } from '@backstage/ui';
import type { ObjectAddress } from '@mcad/common';
import type { ReactNode } from 'react';
import { useLinks } from '../navigation/useLinks';
import styles from './layout.module.css';
import { TextLink } from './TextLink';

/** The top of one object's page: where it is, its name and state, and what can be done to it. */
export function ObjectHeader(props: {
  at: ObjectAddress;
  kind: string;
  status?: ReactNode;
  actions?: ReactNode;
}) {
  const { cluster, namespace, name } = props.at;
  const { overview } = useLinks();
  return (
    <header className={styles.spread}>
      <div>
        <nav aria-label="Breadcrumb" className={styles.quiet}>
          <TextLink href={overview()}>Overview</TextLink>
          {' / '}
          <TextLink href={overview({ cluster })}>{cluster}</TextLink>
          {' / '}
          <TextLink href={overview({ cluster, namespace })}>
            {namespace}
          </TextLink>
          {` / ${props.kind}`}
        </nav>
        <div className={styles.row}>
          <Text
            as="h2"
            variant="title-small"
            weight="bold"
            className={styles.prose}
          >
            {name}
          </Text>
          <span role="status">{props.status}</span>
        </div>
      </div>
      {props.actions}
    </header>
  );
}
