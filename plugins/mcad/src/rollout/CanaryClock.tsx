import { formatDuration, type RolloutView } from '@mcad/core';
import { Facts } from '../layout/Facts';
import styles from '../layout/layout.module.css';
import { Meter } from '../layout/Meter';
import { Section } from '../layout/Section';
import { Status } from '../layout/Status';
import { outOf } from '../layout/wording';
import { useNow } from '../live/useNow';

/** Rounded up, so that the time gone and the time left add up. */
const describeLeft = (ms: number) =>
  formatDuration(Math.ceil(ms / 1000) * 1000);

function promotionOf(
  left: number | undefined,
  isRunning: boolean,
  inWaves: boolean,
) {
  if (left === undefined)
    return `When a person ${inWaves ? 'advances' : 'promotes'} it`;
  if (!isRunning) return `After ${describeLeft(left)} more of healthy time`;
  return left > 0 ? `In ${describeLeft(left)}, if it stays healthy` : 'Due now';
}

/** The canary's healthy time. It ticks on from `receivedAt`, so the browser's clock may be wrong. */
export function CanaryClock(props: {
  canary: NonNullable<RolloutView['canary']>;
  inWaves: boolean;
  /** The controller seems to be down. */
  unattended?: boolean;
  receivedAt: number;
}) {
  const { nodes, wantedNodes, healthyFor, timeLeft, clockRunning } =
    props.canary;
  const now = useNow();
  const since = clockRunning ? Math.max(0, now - props.receivedAt) : 0;
  const healthy = healthyFor + since;
  const left =
    timeLeft === undefined ? undefined : Math.max(0, timeLeft - since);
  const needed = healthyFor + (timeLeft ?? 0);
  const ready = nodes.filter(({ pod }) => pod?.ready && pod.canary).length;
  return (
    <Section
      title="Canary"
      controls={
        <Status tone={clockRunning ? 'busy' : 'paused'}>
          {clockRunning ? 'Clock running' : 'Clock stopped'}
        </Status>
      }
    >
      {left !== undefined && !props.unattended && (
        <Meter
          label="Healthy time"
          words={`${formatDuration(healthy)} of ${formatDuration(needed)}`}
          fraction={healthy / needed}
        />
      )}
      <Facts
        facts={{
          'Pods ready': outOf(ready, wantedNodes),
          'Healthy time':
            left === undefined && !props.unattended
              ? formatDuration(healthy)
              : undefined,
          [props.inWaves ? 'Wave ends' : 'Promotion']: props.unattended
            ? 'Not until the controller is back'
            : promotionOf(left, clockRunning, props.inWaves),
        }}
      />
      {!clockRunning && !props.unattended && (
        <p className={styles.small}>
          It runs while every canary pod is ready, unless paused.
        </p>
      )}
    </Section>
  );
}
