import type { WrapperView } from '@mcad/core';
import { Ago } from '../layout/Ago';

/** Who last acted on an object, and when. */
export function LastActionNote({
  action,
  author,
  time,
}: NonNullable<WrapperView['lastAction']>) {
  return (
    <>
      {action} by {author.replace(/^user:default\//, '')}, <Ago time={time} />
    </>
  );
}
