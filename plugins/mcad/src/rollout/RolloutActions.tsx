import { Flex } from '@backstage/ui';
import type {
  ObjectAddress,
  RolloutActionName,
  RolloutActionRequest,
  RolloutPage,
} from '@mcad/common';
import { seenOfRollout } from '@mcad/core';
import { useState } from 'react';
import { ActionButton } from '../actions/ActionButton';
import { ConfirmDialog } from '../actions/ConfirmDialog';
import type { Actions } from '../actions/useActions';
import { whyNot } from '../actions/whyNot';
import styles from '../layout/layout.module.css';
import { count } from '../layout/wording';

const LABELS: Record<RolloutActionName, string> = {
  pause: 'Pause',
  resume: 'Resume',
  advance: 'Advance',
  promote: 'Promote',
  fail: 'Fail',
  retry: 'Retry',
  undo: 'Undo',
  restart: 'Restart',
};

/** What follows from the actions that cannot be taken back. */
function consequenceOf(action: RolloutActionName, { rollout }: RolloutPage) {
  if (action === 'fail') {
    return 'The canary ends, and its nodes go back to the active revision. The spec stays as it is, and Retry starts the canary again.';
  }
  if (action === 'resume' && rollout.canary && rollout.cause) {
    return 'The canary goes on. If it was paused automatically, that will not happen again for this revision; it can still fail.';
  }
  if (action === 'advance') {
    return 'The gate of this wave opens. Once its pods are ready and its verdicts pass, the revision goes on to more nodes.';
  }
  if (action !== 'promote') return undefined;
  const isHealthy = rollout.canary?.clockRunning;
  return `The canary ends, and this revision replaces the agent on ${count(rollout.counts.desired, 'node')}.${isHealthy ? '' : ' The canary is paused or not ready.'}`;
}

/** Pause, resume, advance, promote, fail and retry. Pause takes one click, and what cannot be taken back asks first. */
export function RolloutActions(props: {
  at: ObjectAddress;
  page: RolloutPage;
  actions: Actions<RolloutActionName>;
}) {
  const { at, page, actions } = props;
  // Fixed at the press, so that a revision which comes while the dialog is open is refused.
  const [asking, setAsking] = useState<{
    request: RolloutActionRequest;
    consequence: string;
  }>();
  const send = (request: RolloutActionRequest) =>
    actions.take(request.action, api => api.actOnRollout(at, request));

  function press(action: RolloutActionName) {
    const revision = page.rollout.latestRevision ?? 1;
    const wave = page.rollout.waves?.find(({ state }) => state === 'current');
    const request = {
      action,
      revision,
      uid: page.uid,
      // A pause loses nothing, and is wanted most when the state is changing.
      ...(action !== 'pause' && { seen: seenOfRollout(page.rollout) }),
      ...(action === 'advance' && { wave: wave?.number }),
    };
    const consequence = page.previews[action] ?? consequenceOf(action, page);
    if (consequence) setAsking({ request, consequence });
    else send(request);
  }

  return (
    <Flex role="group" aria-label="Actions" gap="2" className={styles.row}>
      {page.actions
        .filter(({ action }) => action !== 'advance' || page.rollout.waves)
        .map(offer => (
          <ActionButton
            key={offer.action}
            whyNot={whyNot(offer)}
            destructive={offer.action === 'fail'}
            isPending={actions.pending === offer.action}
            onPress={() => press(offer.action)}
          >
            {LABELS[offer.action]}
          </ActionButton>
        ))}
      {asking && (
        <ConfirmDialog
          title={`${LABELS[asking.request.action]} revision ${asking.request.revision} of ${at.name}?`}
          verb={LABELS[asking.request.action]}
          destructive={asking.request.action === 'fail'}
          onConfirm={() => send(asking.request)}
          onClose={() => setAsking(undefined)}
        >
          <p className={styles.prose}>{asking.consequence}</p>
        </ConfirmDialog>
      )}
    </Flex>
  );
}
