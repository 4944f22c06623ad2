import type { ComponentProps, ReactNode } from 'react';
import { DataTable, type TableColumn } from './DataTable';
import styles from './layout.module.css';
import { usePaged } from './Pager';
import { Section } from './Section';

/** A card with a table, whose rows are all in the browser and are shown a page at a time. */
export function TableSection<Row>(
  props: Omit<ComponentProps<typeof Section>, 'children'> & {
    columns: readonly TableColumn<Row>[];
    rows: readonly Row[];
    /** By default, its place on the page. */
    keyOf?(row: Row): string | number;
    pageSize?: number;
    /** What to say in place of a table with no rows. */
    ifEmpty?: string;
    above?: ReactNode;
    children?: ReactNode;
  },
) {
  const { title, note, columns, keyOf, pageSize = 10, ifEmpty } = props;
  const { rows, pager } = usePaged(props.rows, pageSize);
  return (
    <Section title={title} note={note ?? (props.rows.length || undefined)}>
      {props.above}
      {rows.length > 0 ? (
        <DataTable
          label={title}
          {...{ columns, rows }}
          keyOf={keyOf ?? ((_, index) => index)}
        />
      ) : (
        ifEmpty && <p className={styles.quiet}>{ifEmpty}</p>
      )}
      {pager}
      {props.children}
    </Section>
  );
}
