import { useApi } from '@backstage/core-plugin-api';
import { Alert, ButtonIcon } from '@backstage/ui';
import type { ActionResponse } from '@mcad/common';
import { RiCloseLine } from '@remixicon/react';
import { useState, type ReactNode } from 'react';
import { mcadApiRef, type McadApi } from '../api/McadClient';
import { statusOf } from '../api/McadError';
import { asSentence } from '../layout/wording';

/** Takes a page's actions, one at a time. */
export interface Actions<Name extends string> {
  /** The one that is on its way. */
  pending?: Name;
  /** The last one, if it succeeded. */
  done?: Name;
  /** Says how the last one ended. */
  outcome: ReactNode;
  take(name: Name, send: (api: McadApi) => Promise<ActionResponse>): void;
}

interface ActionOutcome<Name> {
  done?: Name;
  /** It is stored, and has yet to take effect. */
  isPending?: boolean;
  title: string;
  description?: string;
}

function describeFailure(error: Error) {
  const message = asSentence(error.message);
  const status = statusOf(error) ?? 500;
  if (status >= 500) {
    return {
      title: 'The action may not have been taken',
      description: `${message} Check the state below before you try again.`,
    };
  }
  const advice = status === 409 ? ' Look at it again before you retry.' : '';
  return { title: 'Nothing was changed', description: message + advice };
}

/** The state of a page's actions. `refresh` is called after each, however it ended. */
export function useActions<Name extends string>(
  refresh: () => void,
): Actions<Name> {
  const api = useApi(mcadApiRef);
  const [pending, setPending] = useState<Name>();
  const [last, setLast] = useState<ActionOutcome<Name>>();

  const take: Actions<Name>['take'] = (name, send) => {
    if (pending) return;
    setPending(name);
    setLast(undefined);
    void send(api)
      .then(
        answer => ({
          done: name,
          isPending: answer.pending,
          title: asSentence(answer.message),
        }),
        describeFailure,
      )
      .then(ending => {
        setLast(ending);
        setPending(undefined);
        refresh();
      });
  };

  const success = last?.isPending ? 'warning' : 'success';
  const outcome = last && (
    <Alert
      role="alert"
      icon
      status={last.done ? success : 'danger'}
      title={last.title}
      description={last.description}
      customActions={
        last.done !== 'delete' && (
          <ButtonIcon
            variant="tertiary"
            aria-label="Dismiss"
            icon={<RiCloseLine />}
            onPress={() => setLast(undefined)}
          />
        )
      }
    />
  );
  return { pending, done: last?.done, outcome, take };
}
