import type { WrapperView } from '@mcad/core';
import type { TableColumn } from '../layout/DataTable';
import { TableSection } from '../layout/TableSection';
import { asSentence } from '../layout/wording';

const TITLE = 'Why no member takes it';

const COLUMNS: TableColumn<
  NonNullable<WrapperView['memberReasons']>[number]
>[] = [
  { title: 'Member', width: 14, namesRow: true, cell: each => each.name },
  { title: 'Reason', width: 14, cell: each => each.reason },
  { title: 'Detail', cell: each => asSentence(each.message) },
];

/** What keeps a wrapper that waits on a hub off each member. */
export function MemberReasons({ wrapper }: { wrapper: WrapperView }) {
  const { memberReasons: rows } = wrapper;
  if (!rows?.length) return null;
  return (
    <TableSection
      title={TITLE}
      note={false}
      columns={COLUMNS}
      rows={rows}
      pageSize={rows.length}
    />
  );
}
