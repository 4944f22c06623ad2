import type { Change } from '@mcad/client';
import type { MemberStage, MemberView } from '@mcad/core';
import { age } from '../queue/cells';
import { paint, type Screen, type Style } from '../terminal/screen';
import { table } from '../terminal/table';
import { pad, wrap } from '../terminal/text';

type Members = { items: MemberView[] };

/** `status` shows those in trouble first, and leaves the rest of a long list to `clusters`. */
const MOST_IN_STATUS = 8;

const STYLES: Record<MemberStage, Style> = {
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

function rowsOf(items: MemberView[], screen: Screen): string[][] {
  const labels = [
    ...new Set(items.flatMap(m => m.resources.map(r => r.label))),
  ];
  const rank = (label: string) => ['CPU', 'memory'].indexOf(label);
  labels.sort((a, b) => rank(a) - rank(b));
  return [
    ['NAME', 'STATE', 'NODES', ...labels.map(l => l.toUpperCase()), 'WRAPPERS'],
    ...items.map(member => [
      member.name,
      stageCell(member, screen),
      member.reachable ? String(member.nodes) : '-',
      ...labels.map(
        label =>
          member.resources.find(each => each.label === label)?.words ?? '-',
      ),
      String(member.wrappers),
    ]),
  ];
}

function namespacesCell({ namespaces, limitsNamespaces }: MemberView): string {
  return namespaces?.join() ?? (limitsNamespaces ? '(some)' : '(any)');
}

function renderRows({ items }: Members, screen: Screen, wide: boolean) {
  if (!items.length) return [];
  const more = [
    ['AGE', 'NAMESPACES', 'ORDER', 'LABELS', 'MESSAGE'],
    ...items.map(member => [
      age(screen, member.createdAt),
      namespacesCell(member),
      String(member.order ?? '-'),
      Object.entries(member.labels)
        .map(pair => pair.join('='))
        .join() || '-',
      member.message,
    ]),
  ];
  return table(
    rowsOf(items, screen).map((row, index) =>
      row.concat(more[index]?.slice(0, wide ? undefined : 1) ?? []),
    ),
  );
}

export const renderMembers = (list: Members, screen: Screen) =>
  renderRows(list, screen, false);

export const renderWideMembers = (list: Members, screen: Screen) =>
  renderRows(list, screen, true);

/** What is wrong with a member, for which the table has no room. */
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
    rowsOf(shown, screen).map(([name, ...cells], index) => [
      index ? `  ${name}` : 'MEMBERS',
      ...cells,
    ]),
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
