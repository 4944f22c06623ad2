import { timeFromNow } from '@mcad/core';
import { useNow } from '../live/useNow';

/** How long until something is due, kept current, with the exact time as its tooltip. */
export function Ahead({ time }: { time: string }) {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {timeFromNow(time, useNow())}
    </time>
  );
}
