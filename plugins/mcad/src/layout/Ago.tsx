import { formatDuration } from '@mcad/core';
import { useNow } from '../live/useNow';
import styles from './layout.module.css';

/** How long ago something was, kept current, with the exact time as its tooltip. */
export function Ago({ time }: { time?: string }) {
  const now = useNow();
  if (!time) return <>–</>;
  return (
    <time
      dateTime={time}
      title={new Date(time).toLocaleString()}
      className={styles.unbroken}
    >
      {formatDuration(now - Date.parse(time))} ago
    </time>
  );
}
