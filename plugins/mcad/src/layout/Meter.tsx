import styles from './layout.module.css';

/** A labelled bar. `words` say the same as its length. */
export function Meter(props: {
  label: string;
  words: string;
  fraction: number;
}) {
  const { label, words, fraction } = props;
  const percent = Math.round(100 * Math.min(1, Math.max(0, fraction || 0)));
  return (
    <div
      role="meter"
      aria-label={label}
      aria-valuenow={percent}
      aria-valuetext={words}
    >
      <div className={styles.spread}>
        <span className={styles.prose}>{label}</span>
        <span className={styles.quiet}>{words}</span>
      </div>
      <div className={styles.track}>
        <div style={{ width: `${percent}%` }} />
      </div>
    </div>
  );
}
