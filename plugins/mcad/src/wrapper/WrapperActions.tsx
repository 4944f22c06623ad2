import { Flex, NumberField } from '@backstage/ui';
import type {
  ObjectAddress,
  WrapperActionName,
  WrapperActionRequest,
  WrapperPage,
} from '@mcad/common';
import type { WrapperView } from '@mcad/core';
import { useState } from 'react';
import { ActionButton } from '../actions/ActionButton';
import { ConfirmDialog } from '../actions/ConfirmDialog';
import type { Actions } from '../actions/useActions';
import { whyNot } from '../actions/whyNot';
import styles from '../layout/layout.module.css';

const LABELS: Record<WrapperActionName, string> = {
  hold: 'Hold',
  release: 'Release',
  priority: 'Change priority',
  requeue: 'Requeue',
  delete: 'Delete',
};

const AFTERWARDS: Partial<Record<WrapperActionName, string>> = {
  hold: 'It starts again from the beginning once it is released and has room.',
  requeue: 'It goes back to the queue, and starts again from the beginning.',
  delete: 'This cannot be undone.',
};

const INT32 = { minValue: -(2 ** 31), maxValue: 2 ** 31 - 1 };

function PriorityDialog(props: {
  wrapper: WrapperView;
  onConfirm(priority: number): void;
  onClose(): void;
}) {
  const { wrapper, onConfirm, onClose } = props;
  const [priority, setPriority] = useState(wrapper.priority);
  return (
    <ConfirmDialog
      title={`Change the priority of ${wrapper.name}`}
      verb="Change priority"
      onConfirm={() => onConfirm(priority)}
      onClose={onClose}
    >
      <NumberField
        label="Priority"
        description="Higher goes first. Among equals, the oldest does."
        isRequired
        autoFocus
        onFocus={event => (event.target as HTMLInputElement).select()}
        step={1}
        formatOptions={{ useGrouping: false }}
        {...INT32}
        value={priority}
        onChange={setPriority}
      />
    </ConfirmDialog>
  );
}

/** Hold, release, change priority, requeue and delete. Whatever loses work asks first. */
export function WrapperActions(props: {
  at: ObjectAddress;
  page: WrapperPage;
  actions: Actions<WrapperActionName>;
}) {
  const { at, page, actions } = props;
  // The wrapper as it was at the press: the answer is about that one, and no successor.
  const [asking, setAsking] = useState<{
    action: WrapperActionName;
    wrapper: WrapperView;
  }>();
  const close = () => setAsking(undefined);
  const send = (request: WrapperActionRequest) =>
    actions.take(request.action, api => api.actOnWrapper(at, request));

  function press(action: WrapperActionName) {
    const { wrapper } = page;
    if (action === 'priority' || wrapper.actions[action].warning) {
      setAsking({ action, wrapper });
    } else send({ action, uid: wrapper.uid, onlyIfHarmless: true });
  }

  function dialog({ action, wrapper }: NonNullable<typeof asking>) {
    const { uid, name } = wrapper;
    return action === 'priority' ? (
      <PriorityDialog
        wrapper={wrapper}
        onConfirm={priority => send({ action, priority, uid })}
        onClose={close}
      />
    ) : (
      <ConfirmDialog
        title={`${LABELS[action]} ${name}?`}
        verb={LABELS[action]}
        destructive
        onConfirm={() => send({ action, uid })}
        onClose={close}
      >
        <p className={styles.prose}>
          {wrapper.actions[action].warning} {AFTERWARDS[action]}
        </p>
      </ConfirmDialog>
    );
  }

  return (
    <Flex role="group" aria-label="Actions" gap="2" className={styles.row}>
      {page.actions.map(offer => (
        <ActionButton
          key={offer.action}
          whyNot={whyNot(offer)}
          destructive={offer.action === 'delete'}
          isPending={actions.pending === offer.action}
          onPress={() => press(offer.action)}
        >
          {LABELS[offer.action]}
        </ActionButton>
      ))}
      {asking && dialog(asking)}
    </Flex>
  );
}
