import type { Change } from '@mcad/client';
import type { MemberView } from '@mcad/core';
import { age } from '../queue/cells';
import { paint, type Screen, type Style } from '../terminal/screen';
import { rowsOf, table, type TableColumns } from '../terminal/table';
import { pad, wrap } from '../terminal/text';

type MemberItems = { items: MemberView[] };

/** `status` shows those in trouble first, and leaves the rest of a long list to `clusters`. */
const MOST_IN_STATUS = 8;

const STYLES: Record<MemberView['stage'], Style> = {
  Ready: 'green',
  Cordoned: 'yellow',
  Removing: 'yellow',
  Connecting: 'cyan',
  Unreachable: 'red',
  NoController: 'red',
  Invalid: 'red',
};

/** As for a node: `Ready`, `Unreachable,Cordoned`. */
function stageCell({ stage, cordoned, removing }: MemberView, screen: Screen) {
  const intent = (removing && 'Removing') || (cordoned && 'Cordoned');
  const words = [...new Set([stage, intent || stage])].join();
  return paint(screen, STYLES[stage] ?? 'red', words);
}

function columnsOf(
  items: MemberView[],
  screen: Screen,
): TableColumns<MemberView> {
  const rank = (label: string) => ['CPU', 'memory'].indexOf(label);
  const resources = items
    .flatMap(member => member.resources)
    .sort((a, b) => rank(a.label) - rank(b.label))
    .map(({ label }) => [
      label.toUpperCase(),
      (each: MemberView) => each.resources.find(r => r.label === label)?.words,
    ]);
  return {
    STATE: each => stageCell(each, screen),
    NODES: each => (each.reachable ? each.nodes : undefined),
    ...Object.fromEntries(resources),
    WRAPPERS: each => each.wrappers,
  };
}

const WIDE_COLUMNS: TableColumns<MemberView> = {
  NAMESPACES: ({ namespaces, limitsNamespaces }) =>
    namespaces?.join() ?? (limitsNamespaces ? '(some)' : '(any)'),
  ORDER: each => each.order,
  LABELS: ({ labels }) =>
    Object.entries(labels)
      .map(pair => pair.join('='))
      .join() || '-',
  MESSAGE: each => each.message,
};

export function renderMembers(
  { items }: MemberItems,
  screen: Screen,
  more = {},
) {
  const rows = rowsOf(items, {
    NAME: each => each.name,
    ...columnsOf(items, screen),
    AGE: each => age(screen, each.createdAt),
    ...more,
  });
  return items.length ? table(rows) : [];
}

export const renderWideMembers = (list: MemberItems, screen: Screen) =>
  renderMembers(list, screen, WIDE_COLUMNS);

/** What is wrong with a member, for which the table has no column. */
export function faultOf(member: MemberView): string | undefined {
  const { name, state, message, unreachableSince } = member;
  if (state === 'Ready') return undefined;
  const since = unreachableSince?.replace(/\.\d+/, '');
  return `${name}${since ? `, since ${since}` : ''}: ${message}`;
}

/** The members on the screen of `status`. */
export function renderMemberBrief(
  members: MemberView[] | undefined,
  screen: Screen,
): string[] {
  if (!members) return [];
  if (!members.length) {
    const words =
      'This hub has no members, so nothing can start: kubectl mcad clusters add --help';
    return wrap(paint(screen, 'yellow', words), screen.width, '! ');
  }
  const isWell = ({ stage }: MemberView) => Number(stage === 'Ready');
  const shown = members
    .toSorted((a, b) => isWell(a) - isWell(b))
    .slice(0, MOST_IN_STATUS);
  const [heading = '', ...rows] = table(
    rowsOf(shown, {
      MEMBERS: each => `  ${each.name}`,
      ...columnsOf(shown, screen),
    }),
  );
  const rest = members.length - shown.length;
  return [
    paint(screen, 'bold', heading),
    ...rows,
    ...(rest ? [`  … ${rest} more: kubectl mcad clusters`] : []),
  ];
}

/** What each member makes of a wrapper, for `explain`, `describe` and `fit`. */
export function renderMemberReasons(
  members: { name: string; reason?: string; message: string }[] | undefined,
  screen: Screen,
): string[] {
  if (!members?.length) return [];
  const width = Math.max(...members.map(({ name }) => name.length));
  return [
    paint(screen, 'bold', 'MEMBERS'),
    ...members.flatMap(({ name, reason, message }) =>
      wrap(
        reason ? `${reason}: ${message}` : message,
        screen.width,
        `  ${reason ? '✗' : '✓'} ${pad(name, width)}  `,
      ),
    ),
  ];
}

/** A line as `kubectl apply` prints it, after the cluster that it is about. */
export function changeLine(
  change: Change,
  member: string,
  dryRun?: boolean,
): string {
  const { cluster, kind, namespace, name, outcome } = change;
  const place = namespace ? ` in ${namespace}` : '';
  return `${cluster === 'hub' ? 'hub' : member}: ${kind.toLowerCase()}/${name}${place} ${outcome}${dryRun ? ' (dry run)' : ''}`;
}
