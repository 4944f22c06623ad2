import type { MemberRow, PortalMemberAction } from '@mcad/common';
import { seenOfMember, type MemberView } from '@mcad/core';
import { useState } from 'react';
import { ActionButton } from '../actions/ActionButton';
import { ConfirmDialog } from '../actions/ConfirmDialog';
import { LastActionNote } from '../actions/LastActionNote';
import { useActions, type Actions } from '../actions/useActions';
import { whyNot } from '../actions/whyNot';
import { Ago } from '../layout/Ago';
import type { TableColumn } from '../layout/DataTable';
import layout from '../layout/layout.module.css';
import { ResourceMeters } from '../layout/ResourceMeters';
import { Status, type Tone } from '../layout/Status';
import { TableSection } from '../layout/TableSection';
import { count } from '../layout/wording';
import styles from './members.module.css';

const TONES: Record<MemberView['stage'], Tone> = {
  Ready: 'good',
  Cordoned: 'paused',
  Connecting: 'waiting',
  Unreachable: 'bad',
  NoController: 'bad',
  Invalid: 'bad',
  Removing: 'neutral',
};

const VERBS: Record<PortalMemberAction, string> = {
  cordon: 'Cordon',
  uncordon: 'Uncordon',
  evacuate: 'Evacuate',
};

function Name({ member }: { member: MemberRow }) {
  const { name, labels, nodes, reachable } = member;
  const facts = Object.entries(labels).map(pair => pair.join('='));
  if (reachable) facts.unshift(count(nodes, 'node'));
  return (
    <>
      {name}
      <span className={layout.small}>{facts.join(', ')}</span>
    </>
  );
}

function State({ member }: { member: MemberRow }) {
  const { stage, message, unreachableSince, cordoned, lastAction } = member;
  return (
    <>
      <Status tone={TONES[stage] ?? 'neutral'}>
        {stage === 'NoController' ? 'No controller' : stage}
      </Status>
      {stage !== 'Ready' && <span className={layout.small}>{message}</span>}
      {unreachableSince && (
        <span className={layout.small}>
          Lost <Ago time={unreachableSince} />
        </span>
      )}
      {cordoned && lastAction?.action === 'cordon' && (
        <span className={layout.small}>
          <LastActionNote {...lastAction} />
        </span>
      )}
    </>
  );
}

function Use({ member: { resources, reachable } }: { member: MemberRow }) {
  if (!resources.length) {
    const words = reachable ? 'No node is ready to take work.' : 'Unknown';
    return <span className={layout.quiet}>{words}</span>;
  }
  return <ResourceMeters resources={resources} className={styles.meters} />;
}

function Controls(props: {
  cluster: string;
  member: MemberRow;
  actions: Actions<PortalMemberAction, MemberRow[]>;
}) {
  const { cluster, member, actions } = props;
  // The answer is about the member as it was at the press.
  const [asked, setAsked] = useState<MemberRow>();
  const take = (action: PortalMemberAction, shown: MemberRow) =>
    actions.take({
      name: action,
      words: `${action} ${shown.name}`,
      send: api =>
        api.actOnMember(
          { cluster, name: shown.name },
          { action, uid: shown.uid, seen: seenOfMember(shown) },
        ),
      follow: (_, { message }) => ({ step: 'done', message }),
    });
  const offers = member.actions.filter(({ action }) =>
    action === 'evacuate'
      ? member.evacuationRisk
      : action === (member.cordoned ? 'uncordon' : 'cordon'),
  );
  return (
    <div className={styles.controls}>
      {offers.map(offer => (
        <ActionButton
          // Cordon and uncordon are one button, which keeps the focus.
          key={String(offer.action === 'evacuate')}
          aria-label={`${VERBS[offer.action]} ${member.name}`}
          whyNot={whyNot(offer)}
          onPress={() =>
            offer.action === 'evacuate'
              ? setAsked(member)
              : take(offer.action, member)
          }
        >
          {VERBS[offer.action]}
        </ActionButton>
      ))}
      {asked && (
        <ConfirmDialog
          title={`Send the work of ${asked.name} back to the queue?`}
          verb={VERBS.evacuate}
          destructive
          onConfirm={() => take('evacuate', asked)}
          onClose={() => setAsked(undefined)}
        >
          <p className={layout.prose}>{asked.evacuationRisk}</p>
        </ConfirmDialog>
      )}
    </div>
  );
}

/** A hub's members: whether each takes work, how full it is, and buttons to cordon and evacuate it. */
export function MembersCard(props: {
  cluster: string;
  members: MemberRow[];
  refresh(): void;
}) {
  const { cluster, members, refresh } = props;
  const actions = useActions<PortalMemberAction, MemberRow[]>(
    members,
    all => all.map(seenOfMember),
    refresh,
  );

  const columns: TableColumn<MemberRow>[] = [
    {
      title: 'Member',
      width: 11,
      namesRow: true,
      cell: member => <Name member={member} />,
    },
    { title: 'State', width: 15, cell: member => <State member={member} /> },
    { title: 'Use', cell: member => <Use member={member} /> },
    { title: 'Wrappers', width: 6, cell: member => member.wrappers },
    {
      title: 'Actions',
      width: 8,
      cell: member => <Controls {...{ cluster, member, actions }} />,
    },
  ];
  return (
    <TableSection
      title={`Members of ${cluster}`}
      above={actions.outcome}
      columns={columns}
      rows={members}
      keyOf={member => member.name}
      ifEmpty="This hub has no members, so nothing can start. An admin adds one with kubectl mcad clusters add."
    />
  );
}
