import { Flex, Skeleton, VisuallyHidden } from '@backstage/ui';
import type { ReactNode } from 'react';
import type { LiveAnswer } from '../live/useLive';
import { Failure, type Subject } from './Failure';

/** Holds the place of something that is on its way. */
export function Loading({ what }: { what: string }) {
  return (
    <Flex role="status" direction="column" gap="3">
      <VisuallyHidden>Loading {what}…</VisuallyHidden>
      {['100%', '85%', '60%'].map(width => (
        <Skeleton key={width} width={width} height={20} />
      ))}
    </Flex>
  );
}

/** Shows an answer once it has come, and until then that it is loading or why it failed. */
export function Loaded<T>(props: {
  live: LiveAnswer<T>;
  subject: Subject;
  children(data: T): ReactNode;
}) {
  const { live, subject, children } = props;
  const { data, error, refresh } = live;
  if (!data && !error) return <Loading what={subject.what} />;
  return (
    <>
      {error && (
        <Failure {...{ error, subject }} stale={!!data} retry={refresh} />
      )}
      {data && children(data)}
    </>
  );
}
