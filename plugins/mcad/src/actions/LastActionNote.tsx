import type { LastAction } from '@mcad/core';
import { Ago } from '../layout/Ago';

/** Who last acted on an object, and when. */
export function LastActionNote({ action, author, time }: LastAction) {
  return (
    <>
      {action} by {author.replace(/^user:default\//, '')}, <Ago time={time} />
    </>
  );
}
